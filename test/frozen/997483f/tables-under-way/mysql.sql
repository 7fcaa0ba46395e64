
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
DROP TABLE IF EXISTS `bulk`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `bulk` (
  `id` int NOT NULL,
  `pad` varchar(60) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `bulk` WRITE;
/*!40000 ALTER TABLE `bulk` DISABLE KEYS */;
INSERT INTO `bulk` VALUES (1,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(2,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(3,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(4,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(5,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(6,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(7,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(8,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(9,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(10,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(11,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(12,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(13,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(14,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(15,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(16,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(17,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(18,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(19,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(20,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(21,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(22,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(23,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(24,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(25,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(26,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(27,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(28,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(29,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(30,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(31,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(32,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(33,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(34,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(35,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(36,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(37,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(38,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(39,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(40,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(41,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(42,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(43,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(44,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(45,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(46,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(47,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(48,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(49,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(50,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(51,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(52,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(53,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(54,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(55,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(56,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(57,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(58,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(59,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(60,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(61,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(62,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(63,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(64,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(65,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(66,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(67,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(68,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp');
/*!40000 ALTER TABLE `bulk` ENABLE KEYS */;
UNLOCK TABLES;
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
/*!40000 ALTER TABLE `notes` ENABLE KEYS */;
UNLOCK TABLES;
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
/*!40000 ALTER TABLE `people` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `users`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `users` (
  `id` int NOT NULL,
  `status` text,
  `email` text,
  `phone` text,
  `password` text,
  `town` text,
  `age` int DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `users` WRITE;
/*!40000 ALTER TABLE `users` DISABLE KEYS */;
/*!40000 ALTER TABLE `users` ENABLE KEYS */;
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'91f01421-a0c6-4675-bdcc-e56d62c1e8b9'),(0x64656661756C74,0x3A6F776E6572,'5234ba6f-4913-45a6-8e3c-1b9b055cbebb'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"holds\":\"tables\",\"selection\":{\"include\":[],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"asOf\":1798881793037,\"source\":\"1ebb9dba-068e-11f2-ab4a-02fc00000001\",\"runner\":{\"host\":\"recorder\",\"folder\":\"/proc/self/cwd/state\",\"lane\":\"2762fd688d86e14b\"},\"copying\":\"first\",\"bookmark\":{\"position\":\"binlog.000002:589\",\"server\":\"1ebb9dba-068e-11f2-ab4a-02fc00000001\",\"gtids\":\"1ebb9dba-068e-11f2-ab4a-02fc00000001:1-25\",\"byGtid\":true,\"proof\":\"22335/1798881788\"}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E62756C6B,'{\"target\":\"shop.bulk\",\"copy\":{\"ranges\":[\"{\\\"after\\\":[\\\"3638\\\"]}\"],\"copied\":68,\"estimated\":0}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6368696C6472656E,'{\"target\":\"shop.children\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":3}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E646F6F6D6564,'{\"target\":\"shop.doomed\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":0}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6B65796C657373,'{\"target\":\"shop.keyless\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":0}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6B696E6473,'{\"target\":\"shop.kinds\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":6}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6E6F746573,'{\"target\":\"shop.notes\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":6}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E706172656E7473,'{\"target\":\"shop.parents\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":2}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E70656F706C65,'{\"target\":\"shop.people\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":2}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E7573657273,'{\"target\":\"shop.users\",\"copy\":{\"ranges\":[\"{}\"],\"copied\":0,\"estimated\":0}}'),(0x64656661756C74,0x736368656D613A64617461626173653A73686F70,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\"}'),(0x64656661756C74,0x736368656D613A70726F6365647572653A73686F702E74696479,'{\"ns\":\"shop.tidy\",\"writes\":[[\"shop.keyless\",\"delete\"]],\"reads\":[\"shop.keyless\"],\"functions\":[],\"procedures\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E62756C6B,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"pad\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[60]},\"length\":60,\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6368696C6472656E,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"parent\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]},{\"kind\":\"plain\",\"name\":\"parent\",\"parts\":[{\"column\":\"parent\"}],\"isImplied\":true}],\"foreignKeys\":[{\"name\":\"children_ibfk_1\",\"parent\":\"shop.parents\",\"parentColumns\":[\"id\"],\"onDelete\":\"cascade\",\"onUpdate\":\"restrict\",\"columns\":[\"parent\"]}]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E646F6F6D6564,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6B65796C657373,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"what\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null}],\"indexes\":[],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6B696E6473,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"bigint\",\"nullable\":false,\"declared\":{\"typeName\":\"BIGINT\",\"sizes\":[]},\"unsigned\":true,\"default\":\"b0\"},{\"name\":\"code\",\"type\":\"varbinary\",\"nullable\":false,\"declared\":{\"typeName\":\"VARBINARY\",\"sizes\":[8]},\"length\":8,\"default\":\"x\"},{\"name\":\"day\",\"type\":\"date\",\"nullable\":false,\"declared\":{\"typeName\":\"DATE\",\"sizes\":[]},\"default\":\"s0000-00-00\"},{\"name\":\"n\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":null},{\"name\":\"flag\",\"type\":\"tinyint\",\"nullable\":true,\"declared\":{\"typeName\":\"TINYINT\",\"sizes\":[1]},\"default\":null},{\"name\":\"price\",\"type\":\"decimal\",\"nullable\":true,\"declared\":{\"typeName\":\"DECIMAL\",\"sizes\":[20,4]},\"length\":20,\"scale\":4,\"default\":null},{\"name\":\"ratio\",\"type\":\"double\",\"nullable\":true,\"declared\":{\"typeName\":\"DOUBLE\",\"sizes\":[]},\"default\":null},{\"name\":\"latin\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[10]},\"length\":10,\"charset\":\"latin1\",\"collation\":\"latin1_swedish_ci\",\"default\":null},{\"name\":\"size\",\"type\":\"enum\",\"nullable\":true,\"declared\":{\"typeName\":\"ENUM\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"members\":[\"small\",\"large\"],\"default\":null},{\"name\":\"tags\",\"type\":\"set\",\"nullable\":true,\"declared\":{\"typeName\":\"SET\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"members\":[\"a\",\"b\"],\"default\":null},{\"name\":\"bits\",\"type\":\"bit\",\"nullable\":true,\"declared\":{\"typeName\":\"BIT\",\"sizes\":[9]},\"length\":9,\"default\":null},{\"name\":\"at\",\"type\":\"datetime\",\"nullable\":true,\"declared\":{\"typeName\":\"DATETIME\",\"sizes\":[3]},\"scale\":3,\"default\":null},{\"name\":\"stamp\",\"type\":\"timestamp\",\"nullable\":true,\"declared\":{\"typeName\":\"TIMESTAMP\",\"sizes\":[]},\"scale\":0,\"default\":null},{\"name\":\"span\",\"type\":\"time\",\"nullable\":true,\"declared\":{\"typeName\":\"TIME\",\"sizes\":[]},\"scale\":0,\"default\":null},{\"name\":\"doc\",\"type\":\"json\",\"nullable\":true,\"declared\":{\"typeName\":\"JSON\",\"sizes\":[]},\"default\":null},{\"name\":\"bytes\",\"type\":\"blob\",\"nullable\":true,\"declared\":{\"typeName\":\"BLOB\",\"sizes\":[]},\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"},{\"column\":\"code\"},{\"column\":\"day\"}]},{\"kind\":\"plain\",\"name\":\"by_n\",\"parts\":[{\"column\":\"n\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E6E6F746573,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"text\",\"type\":\"varchar\",\"nullable\":true,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E706172656E7473,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E70656F706C65,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"name\",\"type\":\"varchar\",\"nullable\":false,\"declared\":{\"typeName\":\"VARCHAR\",\"sizes\":[20]},\"length\":20,\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":\"s\"},{\"name\":\"age\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"unsigned\":true,\"default\":null},{\"name\":\"mood\",\"type\":\"enum\",\"nullable\":true,\"declared\":{\"typeName\":\"ENUM\",\"sizes\":[],\"defaultKind\":\"constant\"},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"members\":[\"calm\",\"cross\"],\"default\":\"scalm\"}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"name\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A7461626C653A73686F702E7573657273,'{\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"engine\":\"innodb\",\"columns\":[{\"name\":\"id\",\"type\":\"int\",\"nullable\":false,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":\"n0\"},{\"name\":\"status\",\"type\":\"text\",\"nullable\":true,\"declared\":{\"typeName\":\"TEXT\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null},{\"name\":\"email\",\"type\":\"text\",\"nullable\":true,\"declared\":{\"typeName\":\"TEXT\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null},{\"name\":\"phone\",\"type\":\"text\",\"nullable\":true,\"declared\":{\"typeName\":\"TEXT\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null},{\"name\":\"password\",\"type\":\"text\",\"nullable\":true,\"declared\":{\"typeName\":\"TEXT\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null},{\"name\":\"town\",\"type\":\"text\",\"nullable\":true,\"declared\":{\"typeName\":\"TEXT\",\"sizes\":[]},\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"default\":null},{\"name\":\"age\",\"type\":\"int\",\"nullable\":true,\"declared\":{\"typeName\":\"INT\",\"sizes\":[]},\"default\":null}],\"indexes\":[{\"kind\":\"primary\",\"name\":\"PRIMARY\",\"parts\":[{\"column\":\"id\"}]}],\"foreignKeys\":[]}'),(0x64656661756C74,0x736368656D613A747269676765723A73686F702E6E6F746564,'{\"ns\":\"shop.noted\",\"writes\":[[\"shop.keyless\",\"insert\"]],\"reads\":[],\"functions\":[],\"procedures\":[],\"firedBy\":[\"insert\"],\"on\":\"shop.notes\"}'),(0x64656661756C74,0x736368656D613A766965773A73686F702E726563656E74,'{\"ns\":\"shop.recent\",\"writes\":[],\"reads\":[\"shop.notes\"],\"functions\":[],\"procedures\":[]}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E62756C6B,0x6073686F70602E6062756C6B60),(0x73686F702E6368696C6472656E,0x6073686F70602E606368696C6472656E60),(0x73686F702E646F6F6D6564,0x6073686F70602E60646F6F6D656460),(0x73686F702E6B65796C657373,0x6073686F70602E606B65796C65737360),(0x73686F702E6B696E6473,0x6073686F70602E606B696E647360),(0x73686F702E6E6F746573,0x6073686F70602E606E6F74657360),(0x73686F702E706172656E7473,0x6073686F70602E60706172656E747360),(0x73686F702E70656F706C65,0x6073686F70602E6070656F706C6560),(0x73686F702E7573657273,0x6073686F70602E60757365727360);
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

