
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
DROP TABLE IF EXISTS `alter_done`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `alter_done` (
  `id` int NOT NULL,
  `n` int DEFAULT '7',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `alter_done` WRITE;
/*!40000 ALTER TABLE `alter_done` DISABLE KEYS */;
INSERT INTO `alter_done` VALUES (1,7);
/*!40000 ALTER TABLE `alter_done` ENABLE KEYS */;
UNLOCK TABLES;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `_tailrace` /*!40100 DEFAULT CHARACTER SET utf8mb3 */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `_tailrace`;
DROP TABLE IF EXISTS `_tailrace_leases`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_tailrace_leases` (
  `pipeline` varbinary(1024) NOT NULL,
  `value` blob NOT NULL,
  PRIMARY KEY (`pipeline`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_tailrace_leases` WRITE;
/*!40000 ALTER TABLE `_tailrace_leases` DISABLE KEYS */;
INSERT INTO `_tailrace_leases` VALUES (0x64656661756C74,0x7B22666F726D6174223A312C2272756E223A2231326439396365322D656435392D346437322D393464662D383435353737383033626266222C22666F6C646572223A2265393933663936322D396332392D346432312D623562382D3866353964393464373438613A32363832333137222C22686F7374223A227265636F72646572222C22706964223A32323733382C226D616368696E65223A227265636F72646572207069643A5B343032363533313833365D222C2262656174223A317D);
/*!40000 ALTER TABLE `_tailrace_leases` ENABLE KEYS */;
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'10ff0774-70a1-4aa4-add4-5eea4bd8dd57'),(0x64656661756C74,0x3A64646C,'{\"id\":\"22f60cbdb7a0a7dc3e8d9a06a5138e29\",\"step\":0,\"before\":\"49e33aad3a8ded688e1d594d474540fa\"}'),(0x64656661756C74,0x3A6F776E6572,'c64c640d-4c12-42a8-92a6-d60aa1ea0dd0'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"holds\":\"tables\",\"selection\":{\"include\":[\"shop.alter_done*\"],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"asOf\":1798887193143,\"source\":\"af339b3f-069a-11f2-879a-02fc00000001\",\"runner\":{\"host\":\"recorder\",\"folder\":\"/proc/self/cwd/state\",\"lane\":\"29e7fa4e504b5a30\"},\"bookmark\":{\"position\":\"binlog.000002:408\",\"server\":\"af339b3f-069a-11f2-879a-02fc00000001\",\"byGtid\":true,\"proof\":\"21392/1798887185\",\"gtids\":\"af339b3f-069a-11f2-879a-02fc00000001:1-21\"}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E616C7465725F646F6E65,'{\"target\":\"shop.alter_done\",\"readUntil\":{\"position\":\"binlog.000002:408\",\"server\":\"af339b3f-069a-11f2-879a-02fc00000001\",\"gtids\":\"af339b3f-069a-11f2-879a-02fc00000001:1-21\",\"byGtid\":true}}'),(0x64656661756C74,0x736368656D613A64617461626173653A73686F70,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\"}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E616C7465725F646F6E65,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E616C7465725F70656E64696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"n\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[],\"defaultKind\":\"constant\"},\"default\":\"n7\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E677561726473,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"doc\",\"type\":\"json\",\"nullable\":true,\"declared\":{\"typeName\":\"JSON\",\"sizes\":[]},\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F646F6E65,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F646F6E655F7477696E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F70656E64696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E737761705F70656E64696E675F7477696E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E74656D706F72617279,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E74656D706F726172795F68696464656E,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E77726974696E67,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"myisam\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A747269676765723A73686F702E6775617264735F646F75626C696E67,'{\"ns\":\"shop.guards_doubling\",\"writes\":[],\"reads\":[],\"functions\":[\"shop.JSON_ARRAY\"],\"procedures\":[],\"firedBy\":[\"insert\"],\"on\":\"shop.guards\"}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E616C7465725F646F6E65,0x6073686F70602E60616C7465725F646F6E6560);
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

