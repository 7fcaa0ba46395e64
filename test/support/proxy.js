// A loopback proxy in front of a test's own server, which fails its connections, or a mongod's chosen requests.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { messageSplitter, readCommand, requestId, responseTo } from "./wire.js";

/**
 * `member` is one of a deployment's `members`, without TLS; with `anyProtocol`, any server.
 * `aliases` maps hosts to those of their proxies, and is applied to replies, so that a driver finds no way round.
 * With `halfOpen`, the server is not told when a client gives a silent connection up.
 */
export async function startProxy(member, options = {}) {
  const proxy = new FaultProxy(member, options);
  await proxy.listen();
  return proxy;
}

/**
 * Each fault takes `when` and `{ nth = 1, times = 1 }`, and returns an object whose `fired` counts.
 * `when` is a predicate over `{ name, database, collection, body }`, or an object of values that those must equal.
 */
class FaultProxy {
  fired = 0;
  #member;
  #options;
  #server = createServer({ noDelay: true }, (socket) => this.#accept(socket));
  #links = new Set();
  #faults = [];
  #upload;
  #silent = false;

  constructor(member, options) {
    this.#member = member;
    this.#options = options;
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.port = this.#server.address().port;
    this.host = `127.0.0.1:${this.port}`;
    this.uri = this.#member.uri?.replace(this.#member.host, this.host);
  }

  /** Cuts the connection; the server never sees the request. */
  refuse(when, options) {
    return this.#script(when, options, (link) => link.cut());
  }

  /** The server carries the request out, and the connection is cut in place of the reply. */
  writeThenFail(when, options) {
    return this.#script(when, options, (link, request) => link.forward(request, () => link.cut()));
  }

  /** The server carries the request out, and the connection stays open with no reply. */
  neverReply(when, options) {
    return this.#script(when, options, (link, request) => link.forward(request, () => link.silence()));
  }

  replyLate(ms, when, options) {
    return this.#script(when, options, (link, request) => {
      link.forward(request, (reply) => setTimeout(() => link.reply(reply), ms).unref());
    });
  }

  /** The server carries the request out, and its reply waits for `release()`. */
  holdReply(when) {
    const held = this.#script(when, {}, (link, request) => {
      link.forward(request, (reply) => released.then(() => link.reply(reply)));
    });
    const released = new Promise((resolve) => {
      held.release = resolve;
    });
    return held;
  }

  /** In the middle of a request, once a connection has sent so many bytes: `cut` it, or `stall`, which reads no more. */
  breakUpload(how, bytes) {
    this.#upload = { how, bytes, fired: 0 };
    return this.#upload;
  }

  /** Cuts every open connection. New ones are accepted. */
  cutAll() {
    for (const link of this.#links) link.cut();
  }

  /** Swallows all traffic, on open connections and new ones, and closes nothing. */
  goSilent() {
    this.#silent = true;
    for (const link of this.#links) link.silence();
  }

  /** New connections work again. Those that went silent stay so, as after a firewall has forgotten them. */
  resume() {
    this.#silent = false;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.cutAll();
    await closed;
  }

  #script(when, { nth = 1, times = 1 } = {}, act) {
    const hasFields = (command) => Object.entries(when).every(([field, value]) => command[field] === value);
    const fault = { matches: typeof when === "function" ? when : hasFields, nth, times, act, seen: 0, fired: 0 };
    this.#faults.push(fault);
    return fault;
  }

  #accept(socket) {
    const link = new Link(socket, this.#member.port, this.#options, (request) => this.#route(link, request));
    this.#links.add(link);
    link.closed.then(() => this.#links.delete(link));
    if (this.#silent) link.silence();
    socket.on("data", () => {
      const upload = this.#upload;
      if (!upload || upload.fired || socket.bytesRead < upload.bytes) return;
      upload.fired++;
      if (upload.how === "cut") link.cut();
      else socket.pause();
    });
  }

  #route(link, request) {
    const armed = this.#faults.filter(({ fired, times }) => fired < times);
    const command = armed.length > 0 && readCommand(request);
    const matching = command ? armed.filter((fault) => fault.matches(command)) : [];
    for (const fault of matching) fault.seen++;
    const due = matching.find(({ seen, nth }) => seen >= nth);
    if (!due) return link.forward(request);
    due.fired++;
    this.fired++;
    due.act(link, request);
  }
}

/** Both ports have five digits, so no length in the message changes. */
function overwrite(message, host, alias) {
  for (let at = message.indexOf(host); at >= 0; at = message.indexOf(host, at + 1)) message.write(alias, at);
}

/** One client's connection, and the proxy's own connection to the server for it. */
class Link {
  #client;
  #server;
  #interceptors = new Map();
  #silent = false;
  #anyProtocol;

  constructor(client, serverPort, { anyProtocol, aliases = [], halfOpen }, onRequest) {
    this.#client = client;
    this.#anyProtocol = anyProtocol;
    this.#server = connect({ host: "127.0.0.1", port: serverPort, noDelay: true });
    this.#read(client, onRequest);
    this.#read(this.#server, (reply) => {
      if (anyProtocol) return this.reply(reply);
      for (const [host, alias] of aliases) overwrite(reply, host, alias);
      const intercept = this.#interceptors.get(responseTo(reply));
      this.#interceptors.delete(responseTo(reply));
      if (intercept) intercept(reply);
      else this.reply(reply);
    });
    client.once("close", () => (halfOpen && this.#silent) || this.cut());
    this.#server.once("close", () => this.#silent || client.end());
    this.closed = Promise.all([client, this.#server].map((socket) => new Promise((end) => socket.once("close", end))));
  }

  forward(request, interceptReply) {
    if (interceptReply) this.#interceptors.set(requestId(request), interceptReply);
    this.#server.write(request);
  }

  reply(message) {
    if (!this.#silent) this.#client.write(message);
  }

  silence() {
    this.#silent = true;
  }

  cut() {
    this.#client.destroy();
    this.#server.destroy();
  }

  #read(socket, onMessage) {
    const split = this.#anyProtocol ? onMessage : messageSplitter(onMessage);
    socket.on("data", (chunk) => this.#silent || split(chunk));
    // "close" follows every error, and is handled.
    socket.on("error", () => {});
  }
}
