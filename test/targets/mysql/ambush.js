// A loopback proxy in front of a test's own MySQL server, which kills its client on either side of chosen requests.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A request that matches is stopped the first time. The second time it is carried out, and its reply is stopped. */
export async function startAmbush(server, pattern) {
  const seen = new Map();
  const listener = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    let [stopsReply, hasStruck] = [false, false];
    const strike = (side) => {
      // A reply may come in several pieces.
      if (hasStruck) return;
      hasStruck = true;
      ambush.kills[side]++;
      ambush.victim.kill("SIGKILL");
    };
    client.on("data", (request) => {
      const sql = request.toString("latin1", 5);
      const count = pattern.test(sql) ? seen.set(sql, (seen.get(sql) ?? 0) + 1).get(sql) : 0;
      stopsReply = count === 2;
      if (count === 1) strike("before");
      else upstream.write(request);
    });
    upstream.on("data", (reply) => (stopsReply ? strike("after") : client.write(reply)));
    for (const socket of [client, upstream]) socket.on("error", () => {});
    client.on("close", () => upstream.destroy());
    upstream.on("close", () => client.destroy());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const ambush = {
    uri: `mysql://root@127.0.0.1:${listener.address().port}?ssl-mode=DISABLED`,
    kills: { before: 0, after: 0 },
    victim: undefined,
    stop: () => listener.close(),
  };
  return ambush;
}
