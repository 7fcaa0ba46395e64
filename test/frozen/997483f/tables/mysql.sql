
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

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `shop`;
DROP TABLE IF EXISTS `children`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `children` (
  `id` int NOT NULL,
  `parent` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `parent` (`parent`),
  CONSTRAINT `children_ibfk_1` FOREIGN KEY (`parent`) REFERENCES `parents` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `children` WRITE;
/*!40000 ALTER TABLE `children` DISABLE KEYS */;
INSERT INTO `children` VALUES (1,1),(2,1),(3,2);
/*!40000 ALTER TABLE `children` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `doomed`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `doomed` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `doomed` WRITE;
/*!40000 ALTER TABLE `doomed` DISABLE KEYS */;
INSERT INTO `doomed` VALUES (1);
/*!40000 ALTER TABLE `doomed` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `keyless`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `keyless` (
  `what` varchar(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `keyless` WRITE;
/*!40000 ALTER TABLE `keyless` DISABLE KEYS */;
INSERT INTO `keyless` VALUES ('twin'),('twin'),('logged');
/*!40000 ALTER TABLE `keyless` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `kinds`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `kinds` (
  `id` bigint unsigned NOT NULL,
  `code` varbinary(8) NOT NULL,
  `day` date NOT NULL,
  `n` int DEFAULT NULL,
  `flag` tinyint(1) DEFAULT NULL,
  `price` decimal(20,4) DEFAULT NULL,
  `ratio` double DEFAULT NULL,
  `latin` varchar(10) CHARACTER SET latin1 COLLATE latin1_swedish_ci DEFAULT NULL,
  `size` enum('small','large') DEFAULT NULL,
  `tags` set('a','b') DEFAULT NULL,
  `bits` bit(9) DEFAULT NULL,
  `at` datetime(3) DEFAULT NULL,
  `stamp` timestamp NULL DEFAULT NULL,
  `span` time DEFAULT NULL,
  `doc` json DEFAULT NULL,
  `bytes` blob,
  PRIMARY KEY (`id`,`code`,`day`),
  KEY `by_n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `kinds` WRITE;
/*!40000 ALTER TABLE `kinds` DISABLE KEYS */;
INSERT INTO `kinds` VALUES (18446744073709551609,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551610,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551611,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551612,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551613,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551614,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001);
/*!40000 ALTER TABLE `kinds` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `notes`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `notes` (
  `id` int NOT NULL,
  `text` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `notes` WRITE;
/*!40000 ALTER TABLE `notes` DISABLE KEYS */;
INSERT INTO `notes` VALUES (1,'copied'),(2,'copied'),(3,'copied'),(4,'copied'),(5,'copied'),(6,'copied'),(7,'logged');
/*!40000 ALTER TABLE `notes` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `noted` AFTER INSERT ON `notes` FOR EACH ROW INSERT INTO keyless VALUES (NEW.text) */;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `parents`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `parents` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `parents` WRITE;
/*!40000 ALTER TABLE `parents` DISABLE KEYS */;
INSERT INTO `parents` VALUES (1),(2);
/*!40000 ALTER TABLE `parents` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `people`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `people` (
  `name` varchar(20) NOT NULL,
  `age` int unsigned DEFAULT NULL,
  `mood` enum('calm','cross') DEFAULT 'calm',
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `people` WRITE;
/*!40000 ALTER TABLE `people` DISABLE KEYS */;
INSERT INTO `people` VALUES ('b:c',2,'calm'),('é\"x',1,'calm');
/*!40000 ALTER TABLE `people` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `recent`;
/*!50001 DROP VIEW IF EXISTS `recent`*/;
SET @saved_cs_client     = @@character_set_client;
/*!50503 SET character_set_client = utf8mb4 */;
/*!50001 CREATE VIEW `recent` AS SELECT 
 1 AS `id`*/;
SET character_set_client = @saved_cs_client;
/*!50003 DROP PROCEDURE IF EXISTS `tidy` */;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`localhost` PROCEDURE `tidy`()
DELETE FROM keyless ;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;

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
INSERT INTO `_tailrace_leases` VALUES (0x64656661756C74,'');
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'83ecaa61-d4f4-4207-b3d3-07551c334ce4'),(0x64656661756C74,0x3A6F776E6572,'bf41e849-5808-416a-98a7-8c627a330bb8'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"holds\":\"tables\",\"selection\":{\"include\":[],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"asOf\":1798881773849,\"source\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"runner\":{\"host\":\"recorder\",\"folder\":\"/proc/self/cwd/state\",\"lane\":\"2762fd688d86e14b\"},\"bookmark\":{\"position\":\"binlog.000002:589\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"proof\":\"20210/1798881772 558 ad0618aa\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-21\"}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6368696C6472656E,'{\"target\":\"shop.children\",\"readUntil\":{\"position\":\"binlog.000001:5776\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-18\",\"byGtid\":true}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E646F6F6D6564,'{\"target\":\"shop.doomed\",\"readUntil\":{\"position\":\"binlog.000001:5776\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-18\",\"byGtid\":true}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6B65796C657373,'{\"target\":\"shop.keyless\",\"readUntil\":{\"position\":\"binlog.000001:5776\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-18\",\"byGtid\":true}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6B696E6473,'{\"target\":\"shop.kinds\",\"readUntil\":{\"position\":\"binlog.000001:5776\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-18\",\"byGtid\":true}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6E6F746573,'{\"target\":\"shop.notes\",\"readUntil\":{\"position\":\"binlog.000001:5776\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-18\",\"byGtid\":true}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E706172656E7473,'{\"target\":\"shop.parents\",\"readUntil\":{\"position\":\"binlog.000001:5776\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-18\",\"byGtid\":true}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E70656F706C65,'{\"target\":\"shop.people\",\"readUntil\":{\"position\":\"binlog.000001:5776\",\"server\":\"10f41abb-068e-11f2-bbec-02fc00000001\",\"gtids\":\"10f41abb-068e-11f2-bbec-02fc00000001:1-18\",\"byGtid\":true}}'),(0x64656661756C74,0x70726F6772616D3A73686F702E6E6F746564,'shop.notes'),(0x64656661756C74,0x70726F6772616D3A73686F702E726563656E74,'shop.recent'),(0x64656661756C74,0x70726F6772616D3A73686F702E74696479,'shop'),(0x64656661756C74,0x736368656D613A64617461626173653A73686F70,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\"}'),(0x64656661756C74,0x736368656D613A70726F6365647572653A73686F702E74696479,'{\"ns\":\"shop.tidy\",\"writes\":[[\"shop.keyless\",\"delete\"]],\"reads\":[\"shop.keyless\"],\"functions\":[],\"procedures\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6368696C6472656E,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"parent\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]},{\"kind\":\"plain\",\"name\":\"parent\",\"parts\":[{\"column\":\"parent\"}],\"isImplied\":true}],\"foreignKeys\":[{\"name\":\"children_ibfk_1\",\"parent\":\"shop.parents\",\"parentColumns\":[\"id\"],\"onDelete\":\"cascade\",\"onUpdate\":\"restrict\",\"columns\":[\"parent\"]}]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E646F6F6D6564,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6B65796C657373,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"what\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6B696E6473,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"bigint\",\"nullable\":false,\"declared\":{\"typeName\":\"BIGINT\",\"sizes\":[]},\"unsigned\":true,\"default\":\"b0\"},{\"name\":\"code\",\"type\":\"varbinary\",\"nullable\":false,\"declared\":{\"typeName\":\"VARBINARY\",\"sizes\":[8]},\"length\":8,\"default\":\"x\"},{\"name\":\"day\",\"type\":\"date\",\"nullable\":false,\"declared\":{\"typeName\":\"DATE\",\"sizes\":[]},\"default\":\"s0000-00-00\"},{\"name\":\"n\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":null},{\"name\":\"flag\",\"type\":\"tinyint\",\"nullable\":true,\"declared\":{\"typeName\":\"TINYINT\",\"sizes\":[1]},\"default\":null},{\"name\":\"price\",\"type\":\"decimal\",\"nullable\":true,\"declared\":{\"typeName\":\"DECIMAL\",\"sizes\":[20,4]},\"length\":20,\"scale\":4,\"default\":null},{\"name\":\"ratio\",\"type\":\"double\",\"nullable\":true,\"declared\":{\"typeName\":\"DOUBLE\",\"sizes\":[]},\"default\":null},{\"name\":\"latin\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[10]},\"length\":10,\"charset\":\"latin1\",\"collation\":\"latin1_swedish_ci\",\"default\":null},{\"name\":\"size\",\"type\":\"enum\",\"nullable\":true,\"declared\":{\"typeName\":\"ENUM\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"members\":[\"small\",\"large\"],\"default\":null},{\"name\":\"tags\",\"type\":\"set\",\"nullable\":true,\"declared\":{\"typeName\":\"SET\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"members\":[\"a\",\"b\"],\"default\":null},{\"name\":\"bits\",\"type\":\"bit\",\"nullable\":true,\"declared\":{\"typeName\":\"BIT\",\"sizes\":[9]},\"length\":9,\"default\":null},{\"name\":\"at\",\"type\":\"datetime\",\"nullable\":true,\"declared\":{\"typeName\":\"DATETIME\",\"sizes\":[3]},\"scale\":3,\"default\":null},{\"name\":\"stamp\",\"type\":\"timestamp\",\"nullable\":true,\"declared\":{\"typeName\":\"TIMESTAMP\",\"sizes\":[]},\"scale\":0,\"default\":null},{\"name\":\"span\",\"type\":\"time\",\"nullable\":true,\"declared\":{\"typeName\":\"TIME\",\"sizes\":[]},\"scale\":0,\"default\":null},{\"name\":\"doc\",\"type\":\"json\",\"nullable\":true,\"declared\":{\"typeName\":\"JSON\",\"sizes\":[]},\"default\":null},{\"name\":\"bytes\",\"type\":\"blob\",\"nullable\":true,\"declared\":{\"typeName\":\"BLOB\",\"sizes\":[]},\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"},{\"column\":\"code\"},{\"column\":\"day\"}]},{\"kind\":\"plain\",\"name\":\"by_n\",\"parts\":[{\"column\":\"n\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6E6F746573,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"text\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E706172656E7473,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E70656F706C65,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"name\",\"type\":\"varchar\",\"nullable\":false,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":\"s\"},{\"name\":\"age\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"unsigned\":true,\"default\":null},{\"name\":\"mood\",\"type\":\"enum\",\"nullable\":true,\"declared\":{\"typeName\":\"ENUM\",\"sizes\":[],\"defaultKind\":\"constant\"},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"members\":[\"calm\",\"cross\"],\"default\":\"scalm\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"name\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A747269676765723A73686F702E6E6F746564,'{\"ns\":\"shop.noted\",\"writes\":[[\"shop.keyless\",\"insert\"]],\"reads\":[],\"functions\":[],\"procedures\":[],\"firedBy\":[\"insert\"],\"on\":\"shop.notes\"}'),(0x64656661756C74,0x736368656D613A766965773A73686F702E726563656E74,'{\"ns\":\"shop.recent\",\"writes\":[],\"reads\":[\"shop.notes\"],\"functions\":[],\"procedures\":[]}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E6368696C6472656E,0x6073686F70602E606368696C6472656E60),(0x73686F702E646F6F6D6564,0x6073686F70602E60646F6F6D656460),(0x73686F702E6B65796C657373,0x6073686F70602E606B65796C65737360),(0x73686F702E6B696E6473,0x6073686F70602E606B696E647360),(0x73686F702E6E6F746573,0x6073686F70602E606E6F74657360),(0x73686F702E706172656E7473,0x6073686F70602E60706172656E747360),(0x73686F702E70656F706C65,0x6073686F70602E6070656F706C6560);
/*!40000 ALTER TABLE `_tailrace_tables` ENABLE KEYS */;
UNLOCK TABLES;

USE `shop`;
/*!50001 DROP VIEW IF EXISTS `recent`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `recent` AS select `notes`.`id` AS `id` from `notes` */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;

USE `_tailrace`;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

