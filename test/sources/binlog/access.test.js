import { afterAll, expect, it } from "vitest";
import { makeCertificates } from "../../support/certificates.js";
import { tempFolder } from "../../support/cli.js";
import { defaultMysqlVersion as version } from "../../support/programs.js";
import { describeWithServers } from "../../support/suites.js";
import { useTables } from "../../support/tables/scenario.js";
import { bookmarkOf, expectInSync, expectRefusal, idsOf, ROWS, read, syncOnce, tryRead } from "./support.js";

describeWithServers("access to a binlog", { mysql: [version] }, () => {
  const folder = tempFolder();
  afterAll(() => folder.remove());
  const { caFile, serverFile } = makeCertificates(folder.path);
  const tls = [`--ssl-ca=${caFile}`, `--ssl-cert=${serverFile}`, `--ssl-key=${serverFile}`];
  const s = useTables({ source: { args: [...ROWS, ...tls, "--binlog-ignore-db=unlogged"] } });

  /** A user with the server's default way to sign in: caching_sha2_password from MySQL 8 on. */
  async function user(privileges, requirement = "") {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY); CREATE USER ${s.name} IDENTIFIED BY 'p@ss wörd' ${requirement};
      GRANT SELECT ON ${s.name}.* TO ${s.name}; GRANT ${privileges} ON *.* TO ${s.name}`);
    return `mysql://${s.name}:${encodeURIComponent("p@ss wörd")}@${s.source.host}`;
  }

  const LEAST = "REPLICATION SLAVE, REPLICATION CLIENT";

  it.each([
    ["without TLS", "", () => "?ssl-mode=DISABLED&get-server-public-key=true"],
    ["over verified TLS", "REQUIRE SSL", () => `?ssl-mode=VERIFY_IDENTITY&ssl-ca=${caFile}`],
  ])("copies and follows with the documented privileges, %s", async (_, requirement, options) => {
    const source = (await user(LEAST, requirement)) + options();
    await s.sql("INSERT INTO t VALUES (1)");
    await expectInSync(s, { source });
    const from = await s.position();
    await s.sql("ALTER TABLE t ADD v INT; INSERT INTO t VALUES (2, 2)");
    await expectInSync(s, { source });
    expect(idsOf(await read(source, { from }))).toEqual([2]);
  });

  it.skipIf(/5.7|mariadb/.test(version))("asks for the server's key only if told to, and can be given it", async () => {
    const source = `${await user(LEAST)}?ssl-mode=DISABLED`;
    await expectRefusal(read(source), 2, /server-public-key-path/);
    await expectInSync(s, { source: `${source}&server-public-key-path=${s.source.data}/public_key.pem` });
  });

  it.each(["REPLICATION SLAVE", "REPLICATION CLIENT"])("names the privileges when %s is missing", async (missing) => {
    const source = await user(LEAST);
    await syncOnce(s, { source });
    const before = bookmarkOf(s);
    await s.sql(`INSERT INTO t VALUES (1); REVOKE ${missing} ON *.* FROM ${s.name}`);
    const { message } = await expectRefusal(syncOnce(s, { source }), 2, new RegExp(`Grant its user .*${missing}`));
    expect(message).not.toMatch(/wörd|w%C3/);
    expect(bookmarkOf(s)).toEqual(before);
    await expectRefusal(syncOnce(s, { source, targets: `sqlite:${s.file("new.db")}` }), 2, /Grant its user/);
  });

  it("refuses a user who may read nothing", async () => {
    const source = await user(LEAST);
    await s.sql(`REVOKE SELECT ON ${s.name}.* FROM ${s.name}`);
    await expectRefusal(syncOnce(s, { source }), 2, /may not read any database/);
  });

  it("warns of a server that leaves databases out of its log", async () => {
    const { warnings } = await tryRead(s.source.uri, { from: "now" });
    expect(warnings).toEqual([expect.stringMatching(/--binlog-ignore-db=unlogged/)]);
  });
});
