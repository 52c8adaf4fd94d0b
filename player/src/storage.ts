/** All that the player keeps, in IndexedDB: tickets, voices, where each session stands, and the sessions' journals. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Played, Ticket, Voice } from "./python/calls";

export interface Session {
  holder: string;
  /** Its place among the sessions on this device, which a wrong clock cannot change. */
  number: number;
  played: Played;
  /** How many of its entries have been in a file of results. */
  sent: number;
  /** The laptop has said that it has all of it, so it is sent again only if an adult asks. */
  collected: boolean;
}

interface Schema extends DBSchema {
  tickets: { key: string; value: Ticket; indexes: { holder: string } };
  sessions: { key: string; value: Session; indexes: { holder: string; number: number } };
  entries: { key: [session: string, number: number]; value: unknown };
  voices: { key: string; value: Voice };
  device: { key: string; value: unknown };
}

/** The longest session writes under 2 MB. The rest leaves room for the browser's own bookkeeping. */
const ROOM_NEEDED_BYTES = 10_000_000;
const SAFELY = { durability: "strict" } as const;

export class StorageFault extends Error {
  readonly reason: "storage_full" | "storage_unavailable";

  constructor(cause: unknown) {
    super(String(cause));
    const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
    this.reason = isFull ? "storage_full" : "storage_unavailable";
  }
}

async function orFault<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new StorageFault(error);
  }
}

/** A request that fails undoes its transaction, but one that is refused outright does not. */
async function allOrNothing(writing: { done: Promise<void>; abort(): void }, work: () => Promise<void>): Promise<void> {
  const undoIfItFails = work().catch((error) => {
    try {
      writing.abort();
    } catch {
      // It is undone already.
    }
    throw error;
  });
  await Promise.all([undoIfItFails, writing.done]);
}

function journalOf(session: string): IDBKeyRange {
  return IDBKeyRange.bound([session, 0], [session, Number.POSITIVE_INFINITY]);
}

export class Storage {
  private constructor(private readonly db: IDBPDatabase<Schema>) {}

  /** Players in different folders of one host keep apart. */
  static open(): Promise<Storage> {
    return orFault(async () => {
      const db = await openDB<Schema>(`fextask ${new URL(".", location.href).pathname}`, 2, {
        upgrade(created, earlierVersion) {
          if (earlierVersion < 1) {
            created.createObjectStore("tickets", { keyPath: "id" }).createIndex("holder", "holder");
            const sessions = created.createObjectStore("sessions", { keyPath: "played.heading.session" });
            sessions.createIndex("holder", "holder");
            sessions.createIndex("number", "number");
            created.createObjectStore("entries");
            created.createObjectStore("device");
          }
          if (earlierVersion < 2) created.createObjectStore("voices", { keyPath: "language" });
        },
      });
      return new Storage(db);
    });
  }

  /** Throws a StorageFault unless a whole session could be kept. */
  requireRoom(): Promise<void> {
    return orFault(async () => {
      const { quota, usage } = (await navigator.storage?.estimate?.()) ?? {};
      if (quota !== undefined && quota - (usage ?? 0) < ROOM_NEEDED_BYTES) {
        throw new DOMException("Too little room is left.", "QuotaExceededError");
      }
      // Browsers round or hide the estimate, so really write something too. Random bytes cannot be compressed.
      const ballast = Array.from({ length: 32 }, () => crypto.getRandomValues(new Uint8Array(65_536)));
      await this.db.put("device", ballast, "ballast");
      await this.db.delete("device", "ballast");
    });
  }

  /** Random, so that results tell this device from another and say nothing about its owner. */
  deviceId(): Promise<string> {
    return orFault(async () => {
      const known = await this.db.get("device", "id");
      if (typeof known === "string") return known;
      const id = crypto.randomUUID().slice(0, 6);
      await this.db.put("device", id, "id");
      return id;
    });
  }

  /** Earlier tickets are kept too, since what was played under one is sealed to its key. */
  allTickets(): Promise<Ticket[]> {
    return orFault(() => this.db.getAll("tickets"));
  }

  /** Each child's newest. */
  async currentTickets(): Promise<Ticket[]> {
    const oldestFirst = (await this.allTickets()).sort((a, b) => Date.parse(a.issued) - Date.parse(b.issued));
    return [...new Map(oldestFirst.map((ticket) => [ticket.holder, ticket])).values()];
  }

  allVoices(): Promise<Voice[]> {
    return orFault(() => this.db.getAll("voices"));
  }

  voiceOf(language: string): Promise<Voice | undefined> {
    return orFault(() => this.db.get("voices", language));
  }

  removeVoice(language: string): Promise<void> {
    return orFault(() => this.db.delete("voices", language));
  }

  /** A voice takes the place of the one that its language had. */
  addTickets(tickets: Ticket[], voices: Voice[]): Promise<void> {
    return orFault(async () => {
      const writing = this.db.transaction(["tickets", "sessions", "voices"], "readwrite", SAFELY);
      const sessions = writing.objectStore("sessions");
      const work = async () => {
        for (const voice of voices) await writing.objectStore("voices").put(voice);
        for (const ticket of tickets) {
          await writing.objectStore("tickets").put(ticket);
          for (const session of await sessions.index("holder").getAll(ticket.holder)) {
            const id = session.played.heading.session;
            if (session.played.status !== "complete" || !ticket.collected.some((each) => id.startsWith(each))) continue;
            await sessions.put({ ...session, sent: session.played.entries, collected: true });
          }
        }
      };
      await allOrNothing(writing, work);
    });
  }

  /** In the order in which they began. */
  allSessions(): Promise<Session[]> {
    return orFault(() => this.db.getAllFromIndex("sessions", "number"));
  }

  async sessionsOf(holder: string): Promise<Session[]> {
    const sessions = await orFault(() => this.db.getAllFromIndex("sessions", "holder", holder));
    return sessions.sort((a, b) => a.number - b.number);
  }

  entriesOf(session: string): Promise<unknown[]> {
    return orFault(() => this.db.getAll("entries", journalOf(session)));
  }

  /** Where a session now stands and, if there is one, the entry that brought it there: both or neither. */
  keep(holder: string, played: Played, entry?: unknown): Promise<void> {
    return orFault(async () => {
      const writing = this.db.transaction(["sessions", "entries"], "readwrite", SAFELY);
      const sessions = writing.objectStore("sessions");
      const id = played.heading.session;
      const work = async () => {
        let session = await sessions.get(id);
        if (!session) {
          const latest = await sessions.index("number").openCursor(null, "prev");
          session = { holder, number: (latest?.value.number ?? 0) + 1, played, sent: 0, collected: false };
        }
        await sessions.put({ ...session, played });
        if (entry !== undefined) await writing.objectStore("entries").add(entry, [id, played.entries]);
      };
      await allOrNothing(writing, work);
    });
  }

  /** `sessions` are as they were when the file was made. */
  markSent(sessions: Session[]): Promise<void> {
    return orFault(async () => {
      const writing = this.db.transaction("sessions", "readwrite");
      const work = async () => {
        for (const { played } of sessions) {
          const now = await writing.store.get(played.heading.session);
          if (now) await writing.store.put({ ...now, sent: played.entries });
        }
      };
      await allOrNothing(writing, work);
    });
  }

  wipe(holder: string): Promise<void> {
    return orFault(async () => {
      const writing = this.db.transaction(["tickets", "sessions", "entries"], "readwrite", SAFELY);
      const work = async () => {
        for (const id of await writing.objectStore("sessions").index("holder").getAllKeys(holder)) {
          await writing.objectStore("entries").delete(journalOf(id));
          await writing.objectStore("sessions").delete(id);
        }
        for (const id of await writing.objectStore("tickets").index("holder").getAllKeys(holder)) {
          await writing.objectStore("tickets").delete(id);
        }
      };
      await allOrNothing(writing, work);
    });
  }
}

export function unsent(sessions: Session[]): number {
  return sessions.filter((session) => session.sent < session.played.entries).length;
}
