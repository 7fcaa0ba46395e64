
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
DROP TABLE IF EXISTS `guards`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `guards` (
  `doc` json DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `guards` WRITE;
/*!40000 ALTER TABLE `guards` DISABLE KEYS */;
INSERT INTO `guards` VALUES ('1');
/*!40000 ALTER TABLE `guards` ENABLE KEYS */;
UNLOCK TABLES;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `_tailrace` /*!40100 DEFAULT CHARACTER SET utf8mb3 */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `_tailrace`;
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'08689f2b-29b1-4d7a-8e4e-bf24983af1c4'),(0x64656661756C74,0x3A677561726473,'[{\"ns\":\"shop.guards_doubling\",\"kind\":\"trigger\",\"on\":\"shop.guards\",\"sql\":\"CREATE DEFINER=`root`@`localhost` TRIGGER `guards_doubling` BEFORE INSERT ON `guards` FOR EACH ROW IF @_tailrace_rows IS NULL THEN SET NEW.doc = JSON_ARRAY(NEW.doc, NEW.doc); END IF\",\"sqlMode\":\"IGNORE_SPACE,ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_general_ci\"}]'),(0x64656661756C74,0x3A6F776E6572,'d989a0a0-6b02-4b84-95fe-23188cdfe335'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"holds\":\"tables\",\"selection\":{\"include\":[\"shop.guards*\"],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"source\":\"88bb6d4f-069a-11f2-aaba-02fc00000001\",\"bookmark\":{\"position\":\"binlog.000002:1173\",\"server\":\"88bb6d4f-069a-11f2-aaba-02fc00000001\",\"byGtid\":true,\"proof\":\"21301/1798887119\",\"gtids\":\"88bb6d4f-069a-11f2-aaba-02fc00000001:1-24\"}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E677561726473,'{\"target\":\"shop.guards\",\"readUntil\":{\"position\":\"binlog.000002:1173\",\"server\":\"88bb6d4f-069a-11f2-aaba-02fc00000001\",\"gtids\":\"88bb6d4f-069a-11f2-aaba-02fc00000001:1-24\",\"byGtid\":true}}'),(0x64656661756C74,0x70726F6772616D3A73686F702E6775617264735F646F75626C696E67,'shop.guards'),(0x64656661756C74,0x736368656D613A64617461626173653A73686F70,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\"}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E616C7465725F646F6E65,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"},{\"name\":\"n\",\"type\":\"int\",\"nullable\":true,\"default\":\"n7\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E616C7465725F70656E64696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"},{\"name\":\"n\",\"type\":\"int\",\"nullable\":true,\"default\":\"n7\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E677561726473,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"doc\",\"type\":\"json\",\"nullable\":true,\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F646F6E65,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F646F6E655F7477696E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F70656E64696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F70656E64696E675F7477696E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E74656D706F72617279,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E74656D706F726172795F68696464656E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E77726974696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"myisam\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":true,\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A747269676765723A73686F702E6775617264735F646F75626C696E67,'{\"ns\":\"shop.guards_doubling\",\"writes\":[],\"reads\":[],\"functions\":[\"shop.JSON_ARRAY\"],\"procedures\":[],\"firedBy\":[\"insert\"],\"on\":\"shop.guards\"}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E677561726473,0x6073686F70602E6067756172647360);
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

