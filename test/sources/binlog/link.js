import { once } from "node:events";
import { connect, createServer } from "node:net";

/** An address in front of a real server, which can be moved to another, and can lose what the server sends. */
export async function startLink(server) {
  const sockets = new Set();
  const link = {
    server,
    faults: 0,
    /** Once, after this many more bytes on one connection: `cut` hangs up, and `silence` never sends again. */
    fault: undefined,
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  const listener = createServer((client) => {
    const upstream = connect(link.server.port, "127.0.0.1");
    let [sent, isSilent] = [0, false];
    for (const socket of [client, upstream]) sockets.add(socket.on("error", () => {}));
    client.pipe(upstream);
    client.on("close", () => upstream.destroy());
    upstream.on("close", () => isSilent || client.end());
    upstream.on("data", (bytes) => {
      const { fault } = link;
      if (isSilent) return;
      sent += fault ? bytes.length : 0;
      if (!fault || sent <= fault.after) return client.write(bytes);
      client.write(bytes.subarray(0, fault.after - sent));
      [link.fault, isSilent] = [undefined, true];
      link.faults++;
      if (fault.kind === "cut") client.end();
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  link.uri = `mysql://root@127.0.0.1:${listener.address().port}`;
  return link;
}
