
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
INSERT INTO `bulk` VALUES (0,NULL),(1,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(2,'updated'),(4,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(5,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(6,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(7,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(8,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(9,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(10,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(11,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(12,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(13,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(14,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(15,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(16,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(17,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(18,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(19,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(20,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(21,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(22,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(23,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(24,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(25,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(26,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(27,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(28,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(29,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(30,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(31,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(32,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(33,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(34,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(35,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(36,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(37,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(38,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(39,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(40,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(41,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(42,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(43,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(44,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(45,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(46,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(47,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(48,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(49,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(50,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(51,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(52,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(53,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(54,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(55,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(56,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(57,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(58,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(59,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(60,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(61,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(62,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(63,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(64,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(65,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(66,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(67,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(68,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(69,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(70,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(71,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(72,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(73,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(74,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(75,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(76,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(77,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(78,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(79,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(80,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(81,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(82,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(83,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(84,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(85,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(86,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(87,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(88,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(89,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(90,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(91,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(92,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(93,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(94,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(95,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(96,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(97,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(98,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(99,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(100,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(101,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(102,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(103,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(104,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(105,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(106,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(107,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(108,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(109,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(110,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(111,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(112,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(113,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(114,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(115,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(116,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(117,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(118,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(119,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(120,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(121,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(122,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(123,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(124,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(125,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(126,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(127,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(128,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(129,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(130,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(131,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(132,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(133,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(134,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(135,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(136,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(137,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(138,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(139,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(140,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(141,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(142,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(143,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(144,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(145,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(146,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(147,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(148,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(149,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(150,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(151,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(152,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(153,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(154,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(155,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(156,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(157,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(158,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(159,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(160,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(161,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(162,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(163,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(164,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(165,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(166,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(167,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(168,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(169,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(170,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(171,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(172,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(173,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(174,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(175,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(176,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(177,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(178,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(179,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(180,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(181,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(182,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(183,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(184,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(185,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(186,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(187,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(188,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(189,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(190,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(191,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(192,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(193,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(194,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(195,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(196,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(197,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(198,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(199,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(200,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(201,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(202,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(203,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(204,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(205,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(206,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(207,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(208,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(209,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(210,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(211,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(212,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(213,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(214,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(215,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(216,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(217,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(218,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(219,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(220,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(221,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(222,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(223,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(224,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(225,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(226,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(227,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(228,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(229,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(230,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(231,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(232,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(233,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(234,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(235,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(236,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(237,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(239,'updated'),(240,'pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp'),(999,NULL);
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
INSERT INTO `children` VALUES (3,2);
/*!40000 ALTER TABLE `children` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `fresh`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `fresh` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `fresh` WRITE;
/*!40000 ALTER TABLE `fresh` DISABLE KEYS */;
INSERT INTO `fresh` VALUES (1);
/*!40000 ALTER TABLE `fresh` ENABLE KEYS */;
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
INSERT INTO `keyless` VALUES ('twin'),('logged'),('new');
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
  PRIMARY KEY (`id`,`code`,`day`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `kinds` WRITE;
/*!40000 ALTER TABLE `kinds` DISABLE KEYS */;
INSERT INTO `kinds` VALUES (18446744073709551610,0x00FF,'2020-02-29',2,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551611,0x00FF,'2020-02-29',2,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551612,0x00FF,'2020-02-29',2,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551613,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001),(18446744073709551614,0x00FF,'2020-02-29',1,1,1234567890123456.7890,0.1,'é','large','a,b',0x0101,'2020-01-02 03:04:05.678','2020-01-02 03:04:05','-12:00:01','{\"a\": [1, \"😀\"]}',0x0001);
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
INSERT INTO `notes` VALUES (1,'updated'),(3,'updated'),(4,'updated'),(5,'copied'),(6,'copied'),(7,'logged'),(8,'new');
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
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `noted` AFTER INSERT ON `notes` FOR EACH ROW INSERT INTO keyless VALUES (NEW.text); */;;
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
INSERT INTO `parents` VALUES (2);
/*!40000 ALTER TABLE `parents` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `people`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `people` (
  `name` varchar(20) NOT NULL,
  `age` int unsigned DEFAULT NULL,
  `mood` enum('calm','cross') DEFAULT 'calm',
  `town` varchar(9) DEFAULT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `people` WRITE;
/*!40000 ALTER TABLE `people` DISABLE KEYS */;
INSERT INTO `people` VALUES ('b:c',2,'calm',NULL),('d',3,'calm','Ely'),('é\"x',4000000000,'cross',NULL);
/*!40000 ALTER TABLE `people` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `recent`;
/*!50001 DROP VIEW IF EXISTS `recent`*/;
SET @saved_cs_client     = @@character_set_client;
/*!50503 SET character_set_client = utf8mb4 */;
/*!50001 CREATE VIEW `recent` AS SELECT 
 1 AS `id`*/;
SET character_set_client = @saved_cs_client;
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
INSERT INTO `users` VALUES (1,'active','é1@example.com','555','secret','Ely',31),(2,'closed','é2@example.com','555','secret','Ely',32),(3,'active','é3@example.com','555','secret','Ely',33),(4,'active','é4@example.com','555','secret','Ely',35);
/*!40000 ALTER TABLE `users` ENABLE KEYS */;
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
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

