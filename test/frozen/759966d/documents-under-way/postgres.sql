--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: _tailrace; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA _tailrace;


--
-- Name: shop; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA shop;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _tailrace_leases; Type: TABLE; Schema: _tailrace; Owner: -
--

CREATE TABLE _tailrace._tailrace_leases (
    pipeline text NOT NULL,
    value text NOT NULL
);


--
-- Name: _tailrace_state; Type: TABLE; Schema: _tailrace; Owner: -
--

CREATE TABLE _tailrace._tailrace_state (
    pipeline text NOT NULL,
    key text NOT NULL,
    value text NOT NULL
);


--
-- Name: _tailrace_tables; Type: TABLE; Schema: _tailrace; Owner: -
--

CREATE TABLE _tailrace._tailrace_tables (
    ns text NOT NULL,
    name text NOT NULL
);


--
-- Name: Notes; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop."Notes" (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: bulk; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.bulk (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: doomed; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.doomed (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: expiring; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.expiring (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: keys; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.keys (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b" (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: mixed; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.mixed (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: notes; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.notes (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: posts; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.posts (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: users; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.users (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Data for Name: _tailrace_leases; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_leases (pipeline, value) FROM stdin;
default	
\.


--
-- Data for Name: _tailrace_state; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_state (pipeline, key, value) FROM stdin;
default	:owner	f09d4bef-ae16-41eb-ae1a-95813a4c583d
default	collection:shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn	{"target":"shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn","id":"e9cd1066b9534be5aefe46307e797d95","copy":{"ranges":["{\\"order\\":\\"index\\"}"],"copied":0,"estimated":3}}
default	collection:shop.notes	{"target":"shop.notes","id":"ffa23ec95de547afb1edae6f16157415","copy":{"ranges":["{\\"order\\":\\"index\\"}"],"copied":0,"estimated":7}}
default	collection:shop.recent	{"target":"shop.recent","isView":true}
default	collection:shop.expiring	{"target":"shop.expiring","id":"b36e5eb521344831815873e8184ce22b","copy":{"ranges":[""],"copied":1,"estimated":1},"indexes":[{"name":"at_1","definition":"RQAAABB2AAIAAAADa2V5AA0AAAAQYXQAAQAAAAACbmFtZQAFAAAAYXRfMQAQZXhwaXJlQWZ0ZXJTZWNvbmRzADwAAAAA","modifications":[]},{"name":"code_1","definition":"OgAAABB2AAIAAAADa2V5AA8AAAAQY29kZQABAAAAAAJuYW1lAAcAAABjb2RlXzEACHVuaXF1ZQABAA==","modifications":[]}]}
default	collection:shop.posts	{"target":"shop.posts","id":"2f0124c9a42b41d19f7a3044d3863349","copy":{"ranges":[""],"copied":3,"estimated":3}}
default	collection:shop.doomed	{"target":"shop.doomed","id":"48bf7253e83d43e191dcb4c1c8e43235","copy":{"ranges":[""],"copied":3,"estimated":3}}
default	collection:shop.users	{"target":"shop.users","id":"d028ee17d19243028717fa1f5b925c9d","copy":{"ranges":[""],"copied":5,"estimated":5}}
default	collection:shop.bulk	{"target":"shop.bulk","id":"e6366afcb6764b569334878b73234ba9","copy":{"ranges":["{\\"order\\":\\"index\\",\\"from\\":\\"DgAAABBfaWQAZAAAAAA=\\",\\"fromIsCopied\\":true}"],"copied":100,"estimated":240}}
default	collection:shop.mixed	{"target":"shop.mixed","id":"60dd4f3c0bbb4ed68e040e2ce694f801","copy":{"ranges":[""],"copied":2,"estimated":2}}
default	checkpoint	{"format":1,"selection":{"include":[],"exclude":[],"rename":[]},"adopts":false,"asOf":1798843129381,"source":"6b382ac4f89714ab06949f5d","runner":{"host":"recorder","folder":"/proc/self/cwd/state","lane":"6187fc4fda68289d"},"bookmark":{"position":"1798843119:1","proof":"1/1798843119666/n/0"},"overlapUntil":"1798843119:1"}
default	collection:shop.Notes	{"target":"shop.Notes","id":"a4fcc3bcdca24c98933d5c9c36f9f480","copy":{"ranges":[""],"copied":3,"estimated":3}}
default	collection:shop.keys	{"target":"shop.keys","id":"b1e011dd88d54d5f95019b6a4a5e3486","copy":{"ranges":[""],"copied":14,"estimated":14}}
\.


--
-- Data for Name: _tailrace_tables; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_tables (ns, name) FROM stdin;
shop.posts	"shop"."posts"
shop.doomed	"shop"."doomed"
shop.mixed	"shop"."mixed"
shop.Notes	"shop"."Notes"
shop.keys	"shop"."keys"
shop.expiring	"shop"."expiring"
shop.users	"shop"."users"
shop.bulk	"shop"."bulk"
shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn	"shop"."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b"
shop.notes	"shop"."notes"
\.


--
-- Data for Name: Notes; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop."Notes" (_id, doc) FROM stdin;
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
\.


--
-- Data for Name: bulk; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.bulk (_id, doc) FROM stdin;
1	{"_id": 1, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
2	{"_id": 2, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
3	{"_id": 3, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
4	{"_id": 4, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
5	{"_id": 5, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
6	{"_id": 6, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
7	{"_id": 7, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
8	{"_id": 8, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
9	{"_id": 9, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
10	{"_id": 10, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
11	{"_id": 11, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
12	{"_id": 12, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
13	{"_id": 13, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
14	{"_id": 14, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
15	{"_id": 15, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
16	{"_id": 16, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
17	{"_id": 17, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
18	{"_id": 18, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
19	{"_id": 19, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
20	{"_id": 20, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
21	{"_id": 21, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
22	{"_id": 22, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
23	{"_id": 23, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
24	{"_id": 24, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
25	{"_id": 25, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
26	{"_id": 26, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
27	{"_id": 27, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
28	{"_id": 28, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
29	{"_id": 29, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
30	{"_id": 30, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
31	{"_id": 31, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
32	{"_id": 32, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
33	{"_id": 33, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
34	{"_id": 34, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
35	{"_id": 35, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
36	{"_id": 36, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
37	{"_id": 37, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
38	{"_id": 38, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
39	{"_id": 39, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
40	{"_id": 40, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
41	{"_id": 41, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
42	{"_id": 42, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
43	{"_id": 43, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
44	{"_id": 44, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
45	{"_id": 45, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
46	{"_id": 46, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
47	{"_id": 47, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
48	{"_id": 48, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
49	{"_id": 49, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
50	{"_id": 50, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
51	{"_id": 51, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
52	{"_id": 52, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
53	{"_id": 53, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
54	{"_id": 54, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
55	{"_id": 55, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
56	{"_id": 56, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
57	{"_id": 57, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
58	{"_id": 58, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
59	{"_id": 59, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
60	{"_id": 60, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
61	{"_id": 61, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
62	{"_id": 62, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
63	{"_id": 63, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
64	{"_id": 64, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
65	{"_id": 65, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
66	{"_id": 66, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
67	{"_id": 67, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
68	{"_id": 68, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
69	{"_id": 69, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
70	{"_id": 70, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
71	{"_id": 71, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
72	{"_id": 72, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
73	{"_id": 73, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
74	{"_id": 74, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
75	{"_id": 75, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
76	{"_id": 76, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
77	{"_id": 77, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
78	{"_id": 78, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
79	{"_id": 79, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
80	{"_id": 80, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
81	{"_id": 81, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
82	{"_id": 82, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
83	{"_id": 83, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
84	{"_id": 84, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
85	{"_id": 85, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
86	{"_id": 86, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
87	{"_id": 87, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
88	{"_id": 88, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
89	{"_id": 89, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
90	{"_id": 90, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
91	{"_id": 91, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
92	{"_id": 92, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
93	{"_id": 93, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
94	{"_id": 94, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
95	{"_id": 95, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
96	{"_id": 96, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
97	{"_id": 97, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
98	{"_id": 98, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
99	{"_id": 99, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
100	{"_id": 100, "pad": "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp"}
\.


--
-- Data for Name: doomed; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.doomed (_id, doc) FROM stdin;
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
\.


--
-- Data for Name: expiring; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.expiring (_id, doc) FROM stdin;
1	{"at": {"$date": "2200-01-01T00:00:00Z"}, "_id": 1, "code": "x"}
\.


--
-- Data for Name: keys; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.keys (_id, doc) FROM stdin;
{"$numberDecimal":"1E-1"}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$numberDecimal": "0.10"}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
2.5	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": 2.5, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
10	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": 10, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
9007199254740993	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": 9007199254740993, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
"10"	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": "10", "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
"é\\"'\\\\ 😀"	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": "é\\"'\\\\ 😀", "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"a":1,"b":2}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"a": 1, "b": 2}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"b":2,"a":1}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"a": 1, "b": 2}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$binary":{"base64":"AP8=","subType":"00"}}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$binary": {"base64": "AP8=", "subType": "00"}}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$binary":{"base64":"AAAAAAAAQACAAAAAAAAAAQ==","subType":"04"}}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$binary": {"base64": "AAAAAAAAQACAAAAAAAAAAQ==", "subType": "04"}}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$oid":"65a000000000000000000001"}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$oid": "65a000000000000000000001"}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
true	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": true, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$date":"1970-01-02T00:00:00Z"}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$date": "1970-01-02T00:00:00Z"}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$timestamp":{"t":1,"i":2}}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$timestamp": {"i": 2, "t": 1}}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
\.


--
-- Data for Name: long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b" (_id, doc) FROM stdin;
\.


--
-- Data for Name: mixed; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.mixed (_id, doc) FROM stdin;
1	{"n": 1, "_id": 1}
2	{"n": {"not": "a number"}, "_id": 2}
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.notes (_id, doc) FROM stdin;
\.


--
-- Data for Name: posts; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.posts (_id, doc) FROM stdin;
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.users (_id, doc) FROM stdin;
1	{"_id": 1, "age": 31, "town": "Ely", "email": "é1@example.com", "phone": "555", "status": "active", "password": "secret"}
2	{"_id": 2, "age": 32, "town": "Ely", "email": "é2@example.com", "phone": "555", "status": "active", "password": "secret"}
3	{"_id": 3, "age": 33, "town": "Ely", "email": "é3@example.com", "phone": "555", "status": "closed", "password": "secret"}
4	{"_id": 4, "age": 34, "town": "Ely", "email": "é4@example.com", "phone": "555", "status": "active", "password": "secret"}
5	{"_id": 5, "age": 35, "town": "Ely", "email": "é5@example.com", "phone": "555", "status": "active", "password": "secret"}
\.


--
-- Name: _tailrace_leases _tailrace_leases_pkey; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_leases
    ADD CONSTRAINT _tailrace_leases_pkey PRIMARY KEY (pipeline);


--
-- Name: _tailrace_state _tailrace_state_pkey; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_state
    ADD CONSTRAINT _tailrace_state_pkey PRIMARY KEY (pipeline, key);


--
-- Name: _tailrace_tables _tailrace_tables_name_key; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_tables
    ADD CONSTRAINT _tailrace_tables_name_key UNIQUE (name);


--
-- Name: _tailrace_tables _tailrace_tables_pkey; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_tables
    ADD CONSTRAINT _tailrace_tables_pkey PRIMARY KEY (ns);


--
-- Name: keys _tailrace_key_07fca49f0737; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.keys
    ADD CONSTRAINT _tailrace_key_07fca49f0737 PRIMARY KEY (_id);


--
-- Name: expiring _tailrace_key_0e16bafe4c6f; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.expiring
    ADD CONSTRAINT _tailrace_key_0e16bafe4c6f PRIMARY KEY (_id);


--
-- Name: doomed _tailrace_key_2ff4a7babdab; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.doomed
    ADD CONSTRAINT _tailrace_key_2ff4a7babdab PRIMARY KEY (_id);


--
-- Name: users _tailrace_key_358f9a65b58c; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.users
    ADD CONSTRAINT _tailrace_key_358f9a65b58c PRIMARY KEY (_id);


--
-- Name: notes _tailrace_key_37d26e1217e1; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.notes
    ADD CONSTRAINT _tailrace_key_37d26e1217e1 PRIMARY KEY (_id);


--
-- Name: posts _tailrace_key_8157244ad033; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.posts
    ADD CONSTRAINT _tailrace_key_8157244ad033 PRIMARY KEY (_id);


--
-- Name: bulk _tailrace_key_8bf6fee00592; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.bulk
    ADD CONSTRAINT _tailrace_key_8bf6fee00592 PRIMARY KEY (_id);


--
-- Name: Notes _tailrace_key_91eabd108323; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop."Notes"
    ADD CONSTRAINT _tailrace_key_91eabd108323 PRIMARY KEY (_id);


--
-- Name: long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b _tailrace_key_a295c0ba510b; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b"
    ADD CONSTRAINT _tailrace_key_a295c0ba510b PRIMARY KEY (_id);


--
-- Name: mixed _tailrace_key_a9a999ca4042; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.mixed
    ADD CONSTRAINT _tailrace_key_a9a999ca4042 PRIMARY KEY (_id);


--
-- PostgreSQL database dump complete
--


