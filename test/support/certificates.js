import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Makes a private CA in `folder`, and a certificate from it for a server on loopback. */
export function makeCertificates(folder) {
  const openssl = (command) => execFileSync("openssl", command.split(" "), { cwd: folder, stdio: "pipe" });
  const newKey = "-newkey rsa:2048 -nodes";
  writeFileSync(join(folder, "server.ext"), "subjectAltName=IP:127.0.0.1,DNS:localhost\n");
  openssl(`req -x509 ${newKey} -days 2 -subj /CN=tailrace-test-ca -keyout ca.key -out ca.pem`);
  openssl(`req ${newKey} -subj /O=tailrace-test/CN=localhost -keyout server.key -out server.csr`);
  openssl(
    "x509 -req -in server.csr -CA ca.pem -CAkey ca.key -set_serial 1 -days 2 -extfile server.ext -out server.crt",
  );

  const serverFile = join(folder, "server.pem");
  const parts = ["server.key", "server.crt"].map((name) => readFileSync(join(folder, name)));
  writeFileSync(serverFile, Buffer.concat(parts));
  return { caFile: join(folder, "ca.pem"), serverFile };
}
