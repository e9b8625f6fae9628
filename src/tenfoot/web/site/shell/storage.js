// The user's folder in the browser's storage, in pieces. Each site has its own.
// Every change names the revision that it started from, so that one tab never overwrites another's.

import { SITE, Trouble } from "./files.js";

const REVISION = "revision";
const REFUSED =
  "Nothing was changed, because this browser will not let this site store anything. Leave private browsing, allow " +
  "the site's data, or open the site in a tab of its own.";
const FULL =
  "Nothing was changed, because the browser's storage is full. Make room on this device, or delete a campaign that " +
  "you have exported.";

// Gives no pieces if the revision is still the one that is `known`.
export async function storedSince(known) {
  const read = (store, found) => {
    store.get(REVISION).onsuccess = ({ target }) => {
      found.revision = target.result ?? "";
      if (found.revision === known) return;
      found.pieces = {};
      store.openCursor().onsuccess = ({ target: { result: cursor } }) => {
        if (cursor && cursor.key !== REVISION) found.pieces[cursor.key] = cursor.value;
        cursor?.continue();
      };
    };
  };
  return inTransaction("readonly", read).catch(() => ({ revision: REFUSED, pieces: known === REFUSED ? undefined : {} }));
}

// Gives the new revision, or nothing if another tab was first.
export async function store(known, [changed, forgotten]) {
  if (known === REFUSED) throw new Trouble(REFUSED);
  const write = (pieces, made) => {
    pieces.get(REVISION).onsuccess = ({ target }) => {
      if ((target.result ?? "") !== known) return;
      for (const key of forgotten) pieces.delete(key);
      for (const [key, piece] of Object.entries(changed)) pieces.put(piece, key);
      pieces.put((made.revision = crypto.getRandomValues(new Uint32Array(2)).join()), REVISION);
    };
  };
  const { revision } = await inTransaction("readwrite", write).catch((error) => {
    throw new Trouble(error?.name === "QuotaExceededError" ? FULL : REFUSED);
  });
  // Otherwise the browser may clear it when room runs short.
  if (!known) navigator.storage?.persist?.().catch(() => {});
  return revision;
}

function inTransaction(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(`tenfoot ${SITE.pathname}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("pieces");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const outcome = {};
      const transaction = opening.result.transaction("pieces", mode, { durability: "strict" });
      transaction.oncomplete = () => resolve(outcome);
      transaction.onabort = () => reject(transaction.error);
      act(transaction.objectStore("pieces"), outcome);
      opening.result.close();
    };
  });
}
