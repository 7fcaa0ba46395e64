/** Which database a connection leads to, whatever address was used. */
export interface Deployment {
  /** Unique and lasting, but not every user may read it. */
  id: string | undefined;
  /** What its servers call themselves. Two deployments on different networks can share this. */
  members: string;
}

export function isSameDeployment(a: Deployment | undefined, b: Deployment | undefined): boolean {
  if (!a || !b) return false;
  return a.id && b.id ? a.id === b.id : a.members === b.members;
}
