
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
DROP TABLE IF EXISTS `bulk`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `bulk` (
  `id` int NOT NULL,
  `pad` varchar(60) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 STATS_AUTO_RECALC=0;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `bulk` WRITE;
/*!40000 ALTER TABLE `bulk` DISABLE KEYS */;
INSERT INTO `bulk` VALUES (1,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(2,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(3,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(4,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(5,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(6,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(7,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(8,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(9,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(10,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(11,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(12,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(13,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(14,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(15,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(16,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(17,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(18,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(19,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(20,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(21,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(22,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(23,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(24,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(25,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(26,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(27,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(28,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(29,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(30,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(31,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(32,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(33,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(34,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp');
/*!40000 ALTER TABLE `bulk` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `lost`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `lost` (
  `id` int NOT NULL,
  `text` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `lost` WRITE;
/*!40000 ALTER TABLE `lost` DISABLE KEYS */;
/*!40000 ALTER TABLE `lost` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `notes`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `notes` (
  `id` int NOT NULL,
  `text` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `notes` WRITE;
/*!40000 ALTER TABLE `notes` DISABLE KEYS */;
/*!40000 ALTER TABLE `notes` ENABLE KEYS */;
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'c38d21e4-414e-40ed-b378-003ff2cf73f3'),(0x64656661756C74,0x3A696E64657865733A6236636633643766386561613136366138343961393534336130623233343963,'{\"ns\":\"shop.bulk\",\"indexes\":[{\"name\":\"by_pad\",\"sql\":\"KEY `by_pad` (`pad`(9) DESC) COMMENT \'é), \'\"},{\"name\":\"hidden\",\"sql\":\"KEY `hidden` (`pad`,`id`) /*!80000 INVISIBLE\"}]}'),(0x64656661756C74,0x3A6F776E6572,'914037c0-5bd9-4207-a29b-245702b94c65'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"holds\":\"tables\",\"selection\":{\"include\":[],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"asOf\":1798886230590,\"source\":\"6eac7073-0698-11f2-80c3-02fc00000001\",\"runner\":{\"host\":\"recorder\",\"folder\":\"/proc/self/cwd/state\",\"lane\":\"4da841839f60de4e\"},\"copying\":\"first\",\"bookmark\":{\"position\":\"binlog.000002:198\",\"server\":\"6eac7073-0698-11f2-80c3-02fc00000001\",\"gtids\":\"6eac7073-0698-11f2-80c3-02fc00000001:1-9\",\"byGtid\":true,\"proof\":\"22780/1798886216\"}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E62756C6B,'{\"target\":\"shop.bulk\",\"copy\":{\"ranges\":[\"{\\\"after\\\":[\\\"3334\\\"]}\"],\"copied\":34,\"estimated\":50000}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6C6F7374,'{\"target\":\"shop.lost\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":3}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6E6F746573,'{\"target\":\"shop.notes\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":2}}'),(0x64656661756C74,0x736368656D613A64617461626173653A73686F70,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\"}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E62756C6B,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"pad\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[60]},\"length\":60,\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]},{\"kind\":\"plain\",\"name\":\"by_pad\",\"parts\":[{\"column\":\"pad\",\"prefix\":9}]},{\"kind\":\"plain\",\"name\":\"hidden\",\"parts\":[{\"column\":\"pad\"},{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6C6F7374,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"text\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6E6F746573,'{\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"text\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb3\",\"collation\":\"utf8mb3_general_ci\",\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E62756C6B,0x6073686F70602E6062756C6B60),(0x73686F702E6C6F7374,0x6073686F70602E606C6F737460),(0x73686F702E6E6F746573,0x6073686F70602E606E6F74657360);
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

