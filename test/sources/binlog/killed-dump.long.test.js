// A server ends a dump that meets KILL QUERY with the packet that otherwise says "that is all".
import { expect, it } from "vitest";
import { MysqlConnection } from "../../../dist/drivers/mysql/connection.js";
import { ServerLog } from "../../../dist/sources/mysql/log.js";
import { run, start } from "../../support/cli.js";
import { describeWithServers } from "../../support/suites.js";
import { expectSuccess, useTables } from "../../support/tables/scenario.js";
import { until } from "../../support/wait.js";
import { fileOf, ROWS, rotate } from "./support.js";

for (const version of ["5.7", "8.4", "mariadb"]) {
  describeWithServers(`a dump that ${version} breaks off`, { mysql: [version] }, () => {
    const s = useTables({ source: { version, args: ROWS } });

    /** A file that is too large for the sockets' buffers. */
    async function fill() {
      const file = fileOf(await rotate(s.source));
      await s.sql("CREATE TABLE t (body MEDIUMTEXT)");
      for (let count = 0; count < 200; count++) await s.sql("INSERT INTO t VALUES (REPEAT('x', 100000))");
      return file;
    }
    async function killDump() {
      const isBlocked = ({ Command, State }) => Command === "Binlog Dump" && /to (net|client)/.test(State);
      const dump = await until(async () => (await s.sql("SHOW PROCESSLIST")).find(isBlocked), "a dump");
      await s.sql(`KILL QUERY ${dump.Id}`);
    }

    it("is searched to its end, with each event once", async () => {
      const file = await fill();
      const connection = await MysqlConnection.open({ resolve: () => s.source.uri }, { title: "It" }, 60_000);
      let [reached, isKilled] = [4, false];
      for await (const events of new ServerLog(connection, {}, {}).scan({ file, offset: 4 })) {
        for (const { start, end } of events) {
          expect(start).toBe(reached);
          reached = end;
        }
        if (!isKilled) await killDump();
        isKilled = true;
      }
      await connection.close();
      expect(`${file}:${reached}`).toBe(await s.position());
    });

    it("is printed whole by `binlog`", async () => {
      const args = ["binlog", "-R", "-h127.0.0.1", `-P${s.source.port}`, "-uroot", await fill()];
      const whole = expectSuccess(await run(args)).stdout;
      const printing = start(args);
      printing.child.stdout.pause();
      await killDump();
      printing.child.stdout.resume();
      const { stdout } = expectSuccess(await printing.exited);
      expect(stdout.length).toBe(whole.length);
      expect(stdout === whole).toBe(true);
    });
  });
}
