// Neither engine's free build checks passwords over TLS by itself, so they stand behind a gateway, as they often do.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { expect, it, onTestFinished } from "vitest";
import { makeCertificates } from "../../support/certificates.js";
import { freePort } from "../../support/mongod-process.js";
import { expectFailure } from "../../support/scenario.js";

const PASSWORD = "s3cr@t:é";
const API_KEY = "a2V5+s3cr/=";
const ALLOWED = [`Basic ${Buffer.from(`me:${PASSWORD}`).toString("base64")}`, `ApiKey ${API_KEY}`];

async function startGateway(server, serverFile) {
  const pem = readFileSync(serverFile);
  const gateway = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    if (!ALLOWED.includes(headers.authorization)) return outgoing.writeHead(401).end("<h1>Unauthorized</h1>");
    const onward = { host: "127.0.0.1", port: server.port, method, path, headers, agent: false };
    incoming.pipe(request(onward, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers))));
  });
  await once(gateway.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => gateway.close().closeAllConnections());
  return `127.0.0.1:${gateway.address().port}`;
}

export function searchAccessTests(s) {
  it("connects with a private CA, a password or an API key, and shows neither", async () => {
    const { caFile, serverFile } = makeCertificates(s.file());
    const [solr, opensearch] = [await startGateway(s.solr, serverFile), await startGateway(s.opensearch, serverFile)];
    const user = `me:${encodeURIComponent(PASSWORD)}`;
    await s.db.collection("a").insertOne({ _id: 1 });
    const results = [
      await s.tryOnce([`opensearch+https://${user}@${opensearch}`]),
      await s.tryOnce([`opensearch+https://me:s3cr@${opensearch}?ca=${caFile}`]),
      await s.once([
        `solr+https://${user}@${solr}/solr/store?ca=${caFile}`,
        `elasticsearch+https://${opensearch}?ca=${caFile}&apiKey=${API_KEY}`,
      ]),
    ];
    expectFailure(results[0], 2, /certificate/, /\?ca=FILE/);
    expectFailure(results[1], 2, /401: Unauthorized/);
    expect(JSON.stringify(results)).not.toContain("s3cr");
    await s.expectEqual(["solr", "opensearch"]);
  });

  it("names what is wrong with an address", async () => {
    expectFailure(await s.tryOnce([`solr+http://${s.solr.host}/solr/none`]), 2, /404/, /path/);
    expectFailure(await s.tryOnce([`${s.solr.uri}?comit=each`]), 2, /unknown option/, /commit/);
    expectFailure(await s.tryOnce([`${s.opensearch.uri}/myindex`]), 2, /with no index/);
    expectFailure(await s.tryOnce([`opensearch+http://127.0.0.1:${await freePort()}`]), 1, /cannot be reached/);
  });
}
