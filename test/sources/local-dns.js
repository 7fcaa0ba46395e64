// Loaded with --import: answers for db.tailrace.test, so that a mongodb+srv address leads to a server on loopback.
import dns from "node:dns";

const { lookup } = dns;
const port = Number(process.env.SRV_PORT);

dns.promises.resolve = async (_name, type) =>
  type === "SRV" ? [{ name: "one.tailrace.test", port, priority: 0, weight: 0 }] : [["authSource=admin"]];
dns.promises.resolveSrv = (name) => dns.promises.resolve(name, "SRV");
dns.promises.resolveTxt = (name) => dns.promises.resolve(name, "TXT");
dns.lookup = (_host, ...rest) => lookup("127.0.0.1", ...rest);
