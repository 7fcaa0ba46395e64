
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
  PRIMARY KEY (`id`),
  KEY `by_pad` (`pad`(9) DESC) COMMENT 'é), ',
  KEY `hidden` (`pad`,`id`) /*!80000 INVISIBLE */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 STATS_AUTO_RECALC=0;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `bulk` WRITE;
/*!40000 ALTER TABLE `bulk` DISABLE KEYS */;
INSERT INTO `bulk` VALUES (0,'new'),(1,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(2,'updated'),(4,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(5,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(6,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(7,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(8,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(9,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(10,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(11,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(12,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(13,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(14,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(15,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(16,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(17,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(18,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(19,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(20,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(21,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(22,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(23,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(24,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(25,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(26,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(27,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(28,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(29,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(30,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(31,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(32,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(33,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(34,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(35,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(36,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(37,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(38,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(39,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(40,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(41,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(42,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(43,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(44,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(45,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(46,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(47,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(48,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(49,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(50,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(51,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(52,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(53,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(54,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(55,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(56,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(57,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(58,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(59,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(60,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(61,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(62,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(63,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(64,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(65,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(66,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(67,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(68,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(69,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(70,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(71,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(72,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(73,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(74,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(75,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(76,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(77,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(78,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(79,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(80,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(81,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(82,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(83,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(84,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(85,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(86,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(87,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(88,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(89,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(90,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(91,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(92,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(93,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(94,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(95,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(96,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(97,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(98,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(99,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(100,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(101,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(102,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(103,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(104,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(105,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(106,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(107,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(108,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(109,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(110,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(111,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(112,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(113,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(114,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(115,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(116,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(117,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(119,'updated'),(120,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(999,'new');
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
INSERT INTO `lost` VALUES (1,'copied'),(2,'copied'),(3,'copied');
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
INSERT INTO `notes` VALUES (1,'copied'),(2,'copied'),(3,'copied'),(4,'logged'),(5,'logged'),(6,'logged'),(7,'logged');
/*!40000 ALTER TABLE `notes` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

