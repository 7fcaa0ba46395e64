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
default	:owner	117a2f8d-0170-43b9-8320-e71dcc82bf21
default	collection:shop.expiring	{"target":"shop.expiring","id":"cdbeb85dd0ac41529739168482476a57","copy":{"ranges":["{\\"order\\":\\"index\\"}"],"copied":0,"estimated":1},"indexes":[{"name":"at_1","definition":"RQAAABB2AAIAAAADa2V5AA0AAAAQYXQAAQAAAAACbmFtZQAFAAAAYXRfMQAQZXhwaXJlQWZ0ZXJTZWNvbmRzADwAAAAA","modifications":[]},{"name":"code_1","definition":"OgAAABB2AAIAAAADa2V5AA8AAAAQY29kZQABAAAAAAJuYW1lAAcAAABjb2RlXzEACHVuaXF1ZQABAA==","modifications":[]}]}
default	collection:shop.users	{"target":"shop.users","id":"d45e98fedc404c8981b6ea3c84b861bc","copy":{"ranges":["{\\"order\\":\\"index\\"}"],"copied":0,"estimated":5}}
default	collection:shop.recent	{"target":"shop.recent","isView":true}
default	collection:shop.keys	{"target":"shop.keys","id":"9a52c36c875f4375b9e551943a840c65","copy":{"ranges":[""],"copied":14,"estimated":14}}
default	collection:shop.Notes	{"target":"shop.Notes","id":"0478bc2a44f64b9f98334e72a36168d1","copy":{"ranges":[""],"copied":3,"estimated":3}}
default	collection:shop.doomed	{"target":"shop.doomed","id":"2ebfcf02f81747d0bdc3503e940a3349","copy":{"ranges":[""],"copied":3,"estimated":3}}
default	collection:shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn	{"target":"shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn","id":"a00eb182254741dbb03cb18346b2c8ff","copy":{"ranges":[""],"copied":3,"estimated":3}}
default	collection:shop.bulk	{"target":"shop.bulk","id":"bac3e43f4df54505ad44b65c4cf8316b","copy":{"ranges":["{\\"order\\":\\"index\\",\\"from\\":\\"DgAAABBfaWQAZAAAAAA=\\",\\"fromIsCopied\\":true}"],"copied":100,"estimated":240}}
default	collection:shop.notes	{"target":"shop.notes","id":"798e4fe4e6d145da84992ee9ccf86c27","copy":{"ranges":[""],"copied":7,"estimated":7}}
default	checkpoint	{"format":1,"selection":{"include":[],"exclude":[],"rename":[]},"adopts":false,"asOf":1798881786472,"source":"6b38c1f3921949a159608f5f","runner":{"host":"recorder","folder":"/proc/self/cwd/state","lane":"b197cb010e2ed196"},"bookmark":{"position":"1798881780:25","proof":"1/1798881780094/i/0"},"overlapUntil":"1798881780:25"}
default	collection:shop.mixed	{"target":"shop.mixed","id":"7ac119f7da7048bab6a8dc8456130fa7","copy":{"ranges":[""],"copied":2,"estimated":2}}
default	collection:shop.posts	{"target":"shop.posts","id":"9295c2c28c2c4f1780fd446a146303af","copy":{"ranges":[""],"copied":3,"estimated":3}}
\.


--
-- Data for Name: _tailrace_tables; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_tables (ns, name) FROM stdin;
shop.Notes	"shop"."Notes"
shop.doomed	"shop"."doomed"
shop.notes	"shop"."notes"
shop.mixed	"shop"."mixed"
shop.posts	"shop"."posts"
shop.keys	"shop"."keys"
shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn	"shop"."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b"
shop.bulk	"shop"."bulk"
shop.expiring	"shop"."expiring"
shop.users	"shop"."users"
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
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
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
1	{"_id": 1, "text": "copied"}
2	{"_id": 2, "text": "copied"}
3	{"_id": 3, "text": "copied"}
4	{"_id": 4, "text": "copied"}
5	{"_id": 5, "text": "copied"}
6	{"_id": 6, "text": "copied"}
7	{"_id": 7, "text": "logged"}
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
-- Name: bulk _tailrace_key_38c643e14df1; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.bulk
    ADD CONSTRAINT _tailrace_key_38c643e14df1 PRIMARY KEY (_id);


--
-- Name: posts _tailrace_key_5bc4fcfc4b96; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.posts
    ADD CONSTRAINT _tailrace_key_5bc4fcfc4b96 PRIMARY KEY (_id);


--
-- Name: mixed _tailrace_key_6cb7635aafc9; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.mixed
    ADD CONSTRAINT _tailrace_key_6cb7635aafc9 PRIMARY KEY (_id);


--
-- Name: keys _tailrace_key_75ea084bd87e; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.keys
    ADD CONSTRAINT _tailrace_key_75ea084bd87e PRIMARY KEY (_id);


--
-- Name: notes _tailrace_key_8b36c691da63; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.notes
    ADD CONSTRAINT _tailrace_key_8b36c691da63 PRIMARY KEY (_id);


--
-- Name: users _tailrace_key_98540a11e7a8; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.users
    ADD CONSTRAINT _tailrace_key_98540a11e7a8 PRIMARY KEY (_id);


--
-- Name: doomed _tailrace_key_a3724bf2d338; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.doomed
    ADD CONSTRAINT _tailrace_key_a3724bf2d338 PRIMARY KEY (_id);


--
-- Name: long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b _tailrace_key_b26d93ee8200; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b"
    ADD CONSTRAINT _tailrace_key_b26d93ee8200 PRIMARY KEY (_id);


--
-- Name: expiring _tailrace_key_e37264b3ee22; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.expiring
    ADD CONSTRAINT _tailrace_key_e37264b3ee22 PRIMARY KEY (_id);


--
-- Name: Notes _tailrace_key_eb66cfcf47a8; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop."Notes"
    ADD CONSTRAINT _tailrace_key_eb66cfcf47a8 PRIMARY KEY (_id);


--
-- PostgreSQL database dump complete
--


