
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
DROP TABLE IF EXISTS `audit`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `audit` (
  `note` varchar(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `audit` WRITE;
/*!40000 ALTER TABLE `audit` DISABLE KEYS */;
INSERT INTO `audit` VALUES ('order 1'),('order 2'),('order 3');
/*!40000 ALTER TABLE `audit` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `orders`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `orders` (
  `id` int NOT NULL AUTO_INCREMENT,
  `total` int DEFAULT NULL,
  `at` datetime(6) DEFAULT NULL,
  `luck` double DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `orders` WRITE;
/*!40000 ALTER TABLE `orders` DISABLE KEYS */;
INSERT INTO `orders` VALUES (1,8,'2027-01-02 10:28:02.723144',0.9179932660590795),(2,4,'2027-01-02 10:28:05.063750',0.18262558913102894),(3,2,'2027-01-02 10:28:06.458862',0.15914817821155133);
/*!40000 ALTER TABLE `orders` ENABLE KEYS */;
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
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `noted` AFTER INSERT ON `orders` FOR EACH ROW INSERT INTO audit VALUES (CONCAT('order ', NEW.id)) */;;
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
INSERT INTO `_tailrace_leases` VALUES (0x64656661756C742D736861646F77,'');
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C742D736861646F77,0x3A636C61696D,'7a2ce710-0d9d-4683-a452-1d4270a9a867'),(0x64656661756C742D736861646F77,0x3A6F776E6572,'62f706de-c0ba-45b2-9af7-c623d8fb2e1e'),(0x64656661756C742D736861646F77,0x636865636B706F696E74,'{\"format\":1,\"holds\":\"tables\",\"selection\":{\"include\":[],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"asOf\":1798885686459,\"source\":\"2f08834d-0697-11f2-a213-02fc00000001\",\"runner\":{\"host\":\"recorder\",\"folder\":\"/proc/self/cwd/state\",\"lane\":\"a68a71be988d29de\"},\"bookmark\":{\"position\":\"binlog.000002:1696\",\"server\":\"2f08834d-0697-11f2-a213-02fc00000001\",\"proof\":\"20497/1798885685 1665 c0289811\",\"gtids\":\"2f08834d-0697-11f2-a213-02fc00000001:1-10\"}}'),(0x64656661756C742D736861646F77,0x636F6C6C656374696F6E3A73686F702E6175646974,'{\"target\":\"shop.audit\",\"readUntil\":{\"position\":\"binlog.000001:1876\",\"server\":\"2f08834d-0697-11f2-a213-02fc00000001\",\"gtids\":\"2f08834d-0697-11f2-a213-02fc00000001:1-6\",\"byGtid\":true}}'),(0x64656661756C742D736861646F77,0x636F6C6C656374696F6E3A73686F702E6F7264657273,'{\"target\":\"shop.orders\",\"readUntil\":{\"position\":\"binlog.000001:1876\",\"server\":\"2f08834d-0697-11f2-a213-02fc00000001\",\"gtids\":\"2f08834d-0697-11f2-a213-02fc00000001:1-6\",\"byGtid\":true}}'),(0x64656661756C742D736861646F77,0x70726F6772616D3A73686F702E6E6F746564,'shop.orders'),(0x64656661756C742D736861646F77,0x736368656D613A64617461626173653A73686F70,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\"}'),(0x64656661756C742D736861646F77,0x736368656D613A7461626C653A73686F702E6175646974,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"note\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C742D736861646F77,0x736368656D613A7461626C653A73686F702E6F7264657273,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"autoIncrement\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]}},{\"name\":\"total\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":null},{\"name\":\"at\",\"type\":\"datetime\",\"nullable\":true,\"declared\":{\"typeName\":\"DATETIME\",\"sizes\":[6]},\"scale\":6,\"default\":null},{\"name\":\"luck\",\"type\":\"double\",\"nullable\":true,\"declared\":{\"typeName\":\"DOUBLE\",\"sizes\":[]},\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C742D736861646F77,0x736368656D613A747269676765723A73686F702E6E6F746564,'{\"ns\":\"shop.noted\",\"writes\":[[\"shop.audit\",\"insert\"]],\"reads\":[],\"functions\":[\"shop.CONCAT\"],\"procedures\":[],\"firedBy\":[\"insert\"],\"on\":\"shop.orders\"}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E6175646974,0x6073686F70602E60617564697460),(0x73686F702E6F7264657273,0x6073686F70602E606F726465727360);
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

