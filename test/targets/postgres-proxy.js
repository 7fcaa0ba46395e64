// A loopback proxy in front of a test's own PostgreSQL, which fails chosen requests in the four ways.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Each gets the two sockets, after the client's request has been held back. */
const FAULTS = {
  refuse: (client) => client.destroy(),
  "write then fail": (client, server, request) => {
    server.unpipe(client).once("data", () => client.destroy());
    server.resume().write(request);
  },
  "never reply": (client, server, request) => server.unpipe(client).resume().write(request),
  "reply late": (client, server, request) => {
    server.unpipe(client).write(request);
    setTimeout(() => server.pipe(client), 300);
  },
};

/** `script(fault, pattern)` acts once, on the request that makes all that a client has sent match. */
export async function startPostgresProxy(postgres) {
  const scripts = [];
  const clients = new Set();
  const requests = [];
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: "127.0.0.1", port: postgres.port, noDelay: true });
    let sent = "";
    clients.add(client);
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("close", () => server.destroy());
    server.pipe(client);
    client.on("data", (request) => {
      requests.push(request);
      sent += request.toString("latin1");
      const due = scripts.find(({ fired, pattern }) => !fired && pattern.test(sent));
      if (!due) return server.write(request);
      due.fired = true;
      FAULTS[due.fault](client, server, request);
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return {
    uri: postgres.uri.replace(postgres.host, `127.0.0.1:${listener.address().port}`),
    /** All that clients have sent since the last call. */
    takeSent: () => Buffer.concat(requests.splice(0)).toString("latin1"),
    script(fault, pattern) {
      scripts.push({ fault, pattern, fired: false });
      return scripts.at(-1);
    },
    stop() {
      for (const client of clients) client.destroy();
      return new Promise((resolve) => listener.close(resolve));
    },
  };
}
