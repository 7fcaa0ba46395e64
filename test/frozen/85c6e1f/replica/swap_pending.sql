
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!50503 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb3 */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `shop`;
DROP TABLE IF EXISTS `swap_pending`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `swap_pending` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `swap_pending` WRITE;
/*!40000 ALTER TABLE `swap_pending` DISABLE KEYS */;
INSERT INTO `swap_pending` VALUES (1);
/*!40000 ALTER TABLE `swap_pending` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `swap_pending_twin`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `swap_pending_twin` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `swap_pending_twin` WRITE;
/*!40000 ALTER TABLE `swap_pending_twin` DISABLE KEYS */;
INSERT INTO `swap_pending_twin` VALUES (2);
/*!40000 ALTER TABLE `swap_pending_twin` ENABLE KEYS */;
UNLOCK TABLES;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `_tailrace` /*!40100 DEFAULT CHARACTER SET utf8mb3 */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `_tailrace`;
DROP TABLE IF EXISTS `_tailrace_37a8eec1ce19687d132fe290_pending`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_tailrace_37a8eec1ce19687d132fe290_pending` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_tailrace_37a8eec1ce19687d132fe290_pending` WRITE;
/*!40000 ALTER TABLE `_tailrace_37a8eec1ce19687d132fe290_pending` DISABLE KEYS */;
/*!40000 ALTER TABLE `_tailrace_37a8eec1ce19687d132fe290_pending` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_tailrace_state`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_tailrace_state` (
  `pipeline` varbinary(1024) NOT NULL,
  `key` varbinary(2048) NOT NULL,
  `value` longtext NOT NULL,
  PRIMARY KEY (`pipeline`,`key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_tailrace_state` WRITE;
/*!40000 ALTER TABLE `_tailrace_state` DISABLE KEYS */;
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'e44bc0d0-6f6e-4e62-9055-dc9e5ae2495a'),(0x64656661756C74,0x3A64646C,'{\"id\":\"016e52d73bb465613342aba8f5a217dd\",\"step\":0,\"before\":\"true\"}'),(0x64656661756C74,0x3A6F776E6572,'a59f0943-446d-432d-9502-ba34df4dcf0d'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"holds\":\"tables\",\"selection\":{\"include\":[\"shop.swap_pending*\"],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"source\":\"88bb6d4f-069a-11f2-aaba-02fc00000001\",\"bookmark\":{\"position\":\"binlog.000002:615\",\"server\":\"88bb6d4f-069a-11f2-aaba-02fc00000001\",\"byGtid\":true,\"proof\":\"21301/1798887119\",\"gtids\":\"88bb6d4f-069a-11f2-aaba-02fc00000001:1-22\"}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E737761705F70656E64696E67,'{\"target\":\"shop.swap_pending\",\"readUntil\":{\"position\":\"binlog.000002:615\",\"server\":\"88bb6d4f-069a-11f2-aaba-02fc00000001\",\"gtids\":\"88bb6d4f-069a-11f2-aaba-02fc00000001:1-22\",\"byGtid\":true}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E737761705F70656E64696E675F6173696465,'{\"target\":\"shop.swap_pending_aside\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E737761705F70656E64696E675F7477696E,'{\"target\":\"shop.swap_pending_twin\",\"readUntil\":{\"position\":\"binlog.000002:615\",\"server\":\"88bb6d4f-069a-11f2-aaba-02fc00000001\",\"gtids\":\"88bb6d4f-069a-11f2-aaba-02fc00000001:1-22\",\"byGtid\":true}}'),(0x64656661756C74,0x736368656D613A64617461626173653A73686F70,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\"}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E616C7465725F646F6E65,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"},{\"name\":\"n\",\"type\":\"int\",\"nullable\":true,\"default\":\"n7\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E616C7465725F70656E64696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"},{\"name\":\"n\",\"type\":\"int\",\"nullable\":true,\"default\":\"n7\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E677561726473,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"doc\",\"type\":\"json\",\"nullable\":true,\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F646F6E65,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F646F6E655F7477696E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F70656E64696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F70656E64696E675F7477696E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E74656D706F72617279,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E74656D706F726172795F68696464656E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E77726974696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"myisam\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":true,\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A747269676765723A73686F702E6775617264735F646F75626C696E67,'{\"ns\":\"shop.guards_doubling\",\"writes\":[],\"reads\":[],\"functions\":[\"shop.JSON_ARRAY\"],\"procedures\":[],\"firedBy\":[\"insert\"],\"on\":\"shop.guards\"}');
/*!40000 ALTER TABLE `_tailrace_state` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_tailrace_tables`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_tailrace_tables` (
  `ns` varbinary(1024) NOT NULL,
  `name` varbinary(1024) NOT NULL,
  PRIMARY KEY (`ns`),
  KEY `name` (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_tailrace_tables` WRITE;
/*!40000 ALTER TABLE `_tailrace_tables` DISABLE KEYS */;
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E737761705F70656E64696E675F7477696E,0x6073686F70602E60737761705F70656E64696E675F7477696E60),(0x73686F702E737761705F70656E64696E67,0x6073686F70602E60737761705F70656E64696E6760);
/*!40000 ALTER TABLE `_tailrace_tables` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

