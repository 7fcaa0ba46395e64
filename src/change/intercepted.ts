export type Intercept = (method: string, call: () => Promise<unknown>, args: unknown[]) => Promise<unknown>;

/** A port, with each call of a method going through `intercept`. */
export function intercepted<Port extends object>(port: Port, intercept: Intercept): Port {
  return new Proxy(port, {
    get(real, method) {
      const member = Reflect.get(real, method);
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => intercept(String(method), () => member.apply(real, args), args);
    },
  });
}
