/** The date and time with this device's offset, such as 2026-03-14T09:30:00.000+01:00. A child's day is the local one. */
export function localNow(): string {
  const now = new Date();
  const ahead = -now.getTimezoneOffset();
  const local = new Date(now.getTime() + ahead * 60_000).toISOString().slice(0, -1);
  const offset = new Date(Math.abs(ahead) * 60_000).toISOString().slice(11, 16);
  return `${local}${ahead < 0 ? "-" : "+"}${offset}`;
}

export function today(): string {
  return localNow().slice(0, 10);
}
