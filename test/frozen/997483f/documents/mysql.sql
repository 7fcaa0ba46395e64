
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
INSERT INTO `expiring` VALUES ('1','{\"at\": {\"$date\": \"2200-01-01T00:00:00Z\"}, \"_id\": 1, \"code\": \"x\"}');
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
INSERT INTO `_tailrace_state` VALUES (0x64656661756C74,0x3A636C61696D,'ff8fb604-e51c-4d64-a54e-e00b0f777042'),(0x64656661756C74,0x3A6F776E6572,'2c67b062-b9c8-4593-aee7-3df238094a83'),(0x64656661756C74,0x636865636B706F696E74,'{\"format\":1,\"selection\":{\"include\":[],\"exclude\":[],\"rename\":[]},\"adopts\":false,\"asOf\":1798881755672,\"source\":\"6b38c1d3abcece8c87c2baf8\",\"runner\":{\"host\":\"recorder\",\"folder\":\"/proc/self/cwd/state\",\"lane\":\"2762fd688d86e14b\"},\"bookmark\":{\"position\":\"1798881755:16\",\"proof\":\"1/1798881755672/i/0\"}}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E4E6F746573,'{\"target\":\"shop.Notes\",\"id\":\"c6cd3a9ee22c469c97a4edf1ab850e18\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E646F6F6D6564,'{\"target\":\"shop.doomed\",\"id\":\"4228f363d06a42769ee63d85de38068b\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6578706972696E67,'{\"target\":\"shop.expiring\",\"id\":\"305b40fb9fb34f05a0878dbf456f2e25\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6B657973,'{\"target\":\"shop.keys\",\"id\":\"6f039cd178ba4e7fbbccf925e9a6dd65\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6C6F6E675F6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E,'{\"target\":\"shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn\",\"id\":\"a9eb0d066a854964b777b5c8aebe577f\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6D69786564,'{\"target\":\"shop.mixed\",\"id\":\"53d1615de5b44e7eaf47f546876308d6\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E6E6F746573,'{\"target\":\"shop.notes\",\"id\":\"5c9cf001499f48bea557009db1fa22e7\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E706F737473,'{\"target\":\"shop.posts\",\"id\":\"0586f6a1af8649e1a7f2ec146de4cda8\"}'),(0x64656661756C74,0x636F6C6C656374696F6E3A73686F702E726563656E74,'{\"target\":\"shop.recent\",\"isView\":true}');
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
INSERT INTO `_tailrace_tables` VALUES (0x73686F702E4E6F746573,0x6073686F70602E604E6F74657360),(0x73686F702E646F6F6D6564,0x6073686F70602E60646F6F6D656460),(0x73686F702E6578706972696E67,0x6073686F70602E606578706972696E6760),(0x73686F702E6B657973,0x6073686F70602E606B65797360),(0x73686F702E6C6F6E675F6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E,0x6073686F70602E606C6F6E675F6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E6E7E326331326635326260),(0x73686F702E6D69786564,0x6073686F70602E606D6978656460),(0x73686F702E6E6F746573,0x6073686F70602E606E6F74657360),(0x73686F702E706F737473,0x6073686F70602E60706F73747360);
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

