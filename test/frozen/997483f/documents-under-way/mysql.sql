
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
DROP TABLE IF EXISTS `Notes`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `Notes` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `Notes` WRITE;
/*!40000 ALTER TABLE `Notes` DISABLE KEYS */;
INSERT INTO `Notes` VALUES ('\"a\"','{\"_id\": \"a\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"b:c\"','{\"_id\": \"b:c\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"d\"','{\"_id\": \"d\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}');
/*!40000 ALTER TABLE `Notes` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `bulk`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `bulk` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `bulk` WRITE;
/*!40000 ALTER TABLE `bulk` DISABLE KEYS */;
INSERT INTO `bulk` VALUES ('1','{\"_id\": 1, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('10','{\"_id\": 10, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('100','{\"_id\": 100, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('11','{\"_id\": 11, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('12','{\"_id\": 12, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('13','{\"_id\": 13, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('14','{\"_id\": 14, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('15','{\"_id\": 15, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('16','{\"_id\": 16, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('17','{\"_id\": 17, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('18','{\"_id\": 18, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('19','{\"_id\": 19, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('2','{\"_id\": 2, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('20','{\"_id\": 20, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('21','{\"_id\": 21, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('22','{\"_id\": 22, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('23','{\"_id\": 23, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('24','{\"_id\": 24, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('25','{\"_id\": 25, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('26','{\"_id\": 26, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('27','{\"_id\": 27, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('28','{\"_id\": 28, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('29','{\"_id\": 29, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('3','{\"_id\": 3, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('30','{\"_id\": 30, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('31','{\"_id\": 31, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('32','{\"_id\": 32, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('33','{\"_id\": 33, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('34','{\"_id\": 34, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('35','{\"_id\": 35, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('36','{\"_id\": 36, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('37','{\"_id\": 37, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('38','{\"_id\": 38, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('39','{\"_id\": 39, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('4','{\"_id\": 4, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('40','{\"_id\": 40, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('41','{\"_id\": 41, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('42','{\"_id\": 42, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('43','{\"_id\": 43, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('44','{\"_id\": 44, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('45','{\"_id\": 45, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('46','{\"_id\": 46, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('47','{\"_id\": 47, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('48','{\"_id\": 48, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('49','{\"_id\": 49, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('5','{\"_id\": 5, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('50','{\"_id\": 50, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('51','{\"_id\": 51, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('52','{\"_id\": 52, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('53','{\"_id\": 53, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('54','{\"_id\": 54, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('55','{\"_id\": 55, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('56','{\"_id\": 56, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('57','{\"_id\": 57, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('58','{\"_id\": 58, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('59','{\"_id\": 59, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('6','{\"_id\": 6, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('60','{\"_id\": 60, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('61','{\"_id\": 61, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('62','{\"_id\": 62, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('63','{\"_id\": 63, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('64','{\"_id\": 64, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('65','{\"_id\": 65, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('66','{\"_id\": 66, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('67','{\"_id\": 67, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('68','{\"_id\": 68, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('69','{\"_id\": 69, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('7','{\"_id\": 7, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('70','{\"_id\": 70, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('71','{\"_id\": 71, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('72','{\"_id\": 72, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('73','{\"_id\": 73, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('74','{\"_id\": 74, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('75','{\"_id\": 75, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('76','{\"_id\": 76, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('77','{\"_id\": 77, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('78','{\"_id\": 78, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('79','{\"_id\": 79, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('8','{\"_id\": 8, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('80','{\"_id\": 80, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('81','{\"_id\": 81, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('82','{\"_id\": 82, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('83','{\"_id\": 83, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('84','{\"_id\": 84, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('85','{\"_id\": 85, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('86','{\"_id\": 86, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('87','{\"_id\": 87, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('88','{\"_id\": 88, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('89','{\"_id\": 89, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('9','{\"_id\": 9, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('90','{\"_id\": 90, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('91','{\"_id\": 91, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('92','{\"_id\": 92, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('93','{\"_id\": 93, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('94','{\"_id\": 94, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('95','{\"_id\": 95, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('96','{\"_id\": 96, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('97','{\"_id\": 97, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('98','{\"_id\": 98, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}'),('99','{\"_id\": 99, \"pad\": \"pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\"}');
/*!40000 ALTER TABLE `bulk` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `doomed`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `doomed` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `doomed` WRITE;
/*!40000 ALTER TABLE `doomed` DISABLE KEYS */;
INSERT INTO `doomed` VALUES ('\"a\"','{\"_id\": \"a\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"b:c\"','{\"_id\": \"b:c\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"d\"','{\"_id\": \"d\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}');
/*!40000 ALTER TABLE `doomed` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `expiring`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `expiring` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `expiring` WRITE;
/*!40000 ALTER TABLE `expiring` DISABLE KEYS */;
/*!40000 ALTER TABLE `expiring` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `keys`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `keys` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `keys` WRITE;
/*!40000 ALTER TABLE `keys` DISABLE KEYS */;
INSERT INTO `keys` VALUES ('\"10\"','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": \"10\", \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('\"é\\\"\'\\\\ 😀\"','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": \"é\\\"\'\\\\ 😀\", \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('10','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": 10, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('2.5','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": 2.5, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('9007199254740993','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": 9007199254740993, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('true','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": true, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"$binary\":{\"base64\":\"AAAAAAAAQACAAAAAAAAAAQ==\",\"subType\":\"04\"}}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"$binary\": {\"base64\": \"AAAAAAAAQACAAAAAAAAAAQ==\", \"subType\": \"04\"}}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"$binary\":{\"base64\":\"AP8=\",\"subType\":\"00\"}}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"$binary\": {\"base64\": \"AP8=\", \"subType\": \"00\"}}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"$date\":\"1970-01-02T00:00:00Z\"}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"$date\": \"1970-01-02T00:00:00Z\"}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"$numberDecimal\":\"1E-1\"}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"$numberDecimal\": \"0.10\"}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"$oid\":\"65a000000000000000000001\"}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"$oid\": \"65a000000000000000000001\"}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"$timestamp\":{\"t\":1,\"i\":2}}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"$timestamp\": {\"i\": 2, \"t\": 1}}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"a\":1,\"b\":2}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"a\": 1, \"b\": 2}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}'),('{\"b\":2,\"a\":1}','{\"n\": 1, \"at\": {\"$date\": \"2001-09-09T01:46:40Z\"}, \"_id\": {\"a\": 1, \"b\": 2}, \"long\": 9223372036854775807, \"bytes\": {\"$binary\": {\"base64\": \"YWJj\", \"subType\": \"00\"}}, \"least\": {\"$minKey\": 1}, \"price\": {\"$numberDecimal\": \"1.50\"}, \"whole\": 3.0, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}, \"pattern\": {\"$regularExpression\": {\"options\": \"i\", \"pattern\": \"^a\"}}}');
/*!40000 ALTER TABLE `keys` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b` WRITE;
/*!40000 ALTER TABLE `long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b` DISABLE KEYS */;
INSERT INTO `long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b` VALUES ('\"a\"','{\"_id\": \"a\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"b:c\"','{\"_id\": \"b:c\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"d\"','{\"_id\": \"d\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}');
/*!40000 ALTER TABLE `long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `mixed`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `mixed` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `mixed` WRITE;
/*!40000 ALTER TABLE `mixed` DISABLE KEYS */;
INSERT INTO `mixed` VALUES ('1','{\"n\": 1, \"_id\": 1}'),('2','{\"n\": {\"not\": \"a number\"}, \"_id\": 2}');
/*!40000 ALTER TABLE `mixed` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `notes`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `notes` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `notes` WRITE;
/*!40000 ALTER TABLE `notes` DISABLE KEYS */;
INSERT INTO `notes` VALUES ('1','{\"_id\": 1, \"text\": \"copied\"}'),('2','{\"_id\": 2, \"text\": \"copied\"}'),('3','{\"_id\": 3, \"text\": \"copied\"}'),('4','{\"_id\": 4, \"text\": \"copied\"}'),('5','{\"_id\": 5, \"text\": \"copied\"}'),('6','{\"_id\": 6, \"text\": \"copied\"}'),('7','{\"_id\": 7, \"text\": \"logged\"}');
/*!40000 ALTER TABLE `notes` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `posts`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `posts` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `posts` WRITE;
/*!40000 ALTER TABLE `posts` DISABLE KEYS */;
INSERT INTO `posts` VALUES ('\"a\"','{\"_id\": \"a\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"b:c\"','{\"_id\": \"b:c\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}'),('\"d\"','{\"_id\": \"d\", \"price\": {\"$numberDecimal\": \"1.50\"}, \"nested\": {\"list\": [1, \"two\", {\"three\": null}]}}');
/*!40000 ALTER TABLE `posts` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `users`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `users` (
  `_id` varchar(768) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `doc` json NOT NULL,
  PRIMARY KEY (`_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC;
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'75fc2dac-8432-4221-8282-fc186ce88189'),(0x64656661756C74,0x3A6F776E6572,'2bc172f3-c97e-4c67-820c-dc4cf1093fe4'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"selection\":{\"include\":[],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"asOf\":1798881784899,\"source\":\"6b38c1f3921949a159608f5f\",\"runner\":{\"host\":\"recorder\",\"folder\":\"/proc/self/cwd/state\",\"lane\":\"2762fd688d86e14b\"},\"bookmark\":{\"position\":\"1798881780:25\",\"proof\":\"1/1798881780094/i/0\"},\"overlapUntil\":\"1798881780:25\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E4E6F746573,'{\"target\":\"shop.Notes\",\"id\":\"0478bc2a44f64b9f98334e72a36168d1\",\"copy\":{\"ranges\":[\"\"],\"copied\":3,\"estimated\":3}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E62756C6B,'{\"target\":\"shop.bulk\",\"id\":\"bac3e43f4df54505ad44b65c4cf8316b\",\"copy\":{\"ranges\":[\"{\\\"order\\\":\\\"index\\\",\\\"from\\\":\\\"DgAAABBfaWQAZAAAAAA=\\\",\\\"fromIsCopied\\\":true}\"],\"copied\":100,\"estimated\":240}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E646F6F6D6564,'{\"target\":\"shop.doomed\",\"id\":\"2ebfcf02f81747d0bdc3503e940a3349\",\"copy\":{\"ranges\":[\"\"],\"copied\":3,\"estimated\":3}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6578706972696E67,'{\"target\":\"shop.expiring\",\"id\":\"cdbeb85dd0ac41529739168482476a57\",\"copy\":{\"ranges\":[\"{\\\"order\\\":\\\"index\\\"}\"],\"copied\":0,\"estimated\":1},\"indexes\":[{\"name\":\"at_1\",\"definition\":\"RQAAABB2AAIAAAADa2V5AA0AAAAQYXQAAQAAAAACbmFtZQAFAAAAYXRfMQAQZXhwaXJlQWZ0ZXJTZWNvbmRzADwAAAAA\",\"modifications\":[]},{\"name\":\"code_1\",\"definition\":\"OgAAABB2AAIAAAADa2V5AA8AAAAQY29kZQABAAAAAAJuYW1lAAcAAABjb2RlXzEACHVuaXF1ZQABAA==\",\"modifications\":[]}]}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6B657973,'{\"target\":\"shop.keys\",\"id\":\"9a52c36c875f4375b9e551943a840c65\",\"copy\":{\"ranges\":[\"\"],\"copied\":14,\"estimated\":14}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6C6F6E675F6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E,'{\"target\":\"shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn\",\"id\":\"a00eb182254741dbb03cb18346b2c8ff\",\"copy\":{\"ranges\":[\"\"],\"copied\":3,\"estimated\":3}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6D69786564,'{\"target\":\"shop.mixed\",\"id\":\"7ac119f7da7048bab6a8dc8456130fa7\",\"copy\":{\"ranges\":[\"\"],\"copied\":2,\"estimated\":2}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6E6F746573,'{\"target\":\"shop.notes\",\"id\":\"798e4fe4e6d145da84992ee9ccf86c27\",\"copy\":{\"ranges\":[\"\"],\"copied\":7,\"estimated\":7}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E706F737473,'{\"target\":\"shop.posts\",\"id\":\"9295c2c28c2c4f1780fd446a146303af\",\"copy\":{\"ranges\":[\"\"],\"copied\":3,\"estimated\":3}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E726563656E74,'{\"target\":\"shop.recent\",\"isView\":true}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E7573657273,'{\"target\":\"shop.users\",\"id\":\"d45e98fedc404c8981b6ea3c84b861bc\",\"copy\":{\"ranges\":[\"{\\\"order\\\":\\\"index\\\"}\"],\"copied\":0,\"estimated\":5}}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E4E6F746573,0x6073686F70602E604E6F74657360),(0x73686F702E62756C6B,0x6073686F70602E6062756C6B60),(0x73686F702E646F6F6D6564,0x6073686F70602E60646F6F6D656460),(0x73686F702E6578706972696E67,0x6073686F70602E606578706972696E6760),(0x73686F702E6B657973,0x6073686F70602E606B65797360),(0x73686F702E6C6F6E675F6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E,0x6073686F70602E606C6F6E675F6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E7E326331326635326260),(0x73686F702E6D69786564,0x6073686F70602E606D6978656460),(0x73686F702E6E6F746573,0x6073686F70602E606E6F74657360),(0x73686F702E706F737473,0x6073686F70602E60706F73747360),(0x73686F702E7573657273,0x6073686F70602E60757365727360);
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

