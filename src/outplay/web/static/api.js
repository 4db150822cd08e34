// The server's API, and the socket on which it tells of changes.

/** The server sends a beat every three seconds, so a socket that is quiet for this long is dead. */
const SILENCE = 7500;

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Plain HTTP has no `randomUUID`. */
export const newSecret = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16).padStart(8, "0")).join("");

/** The answer to a request. A failure has the server's message and `field`, and `status` 0 if none came. */
export async function call(path, { body, token, key, method = body ? "POST" : "GET", patience } = {}) {
  const headers = { ...(token && { authorization: `Bearer ${token}` }), ...(key && { "idempotency-key": key }) };
  if (body && !(body instanceof Blob)) {
    headers["content-type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response, answer;
  try {
    response = await fetch(`/api/${path}`, { method, headers, body, signal: patience && AbortSignal.timeout(patience) });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw Object.assign(new Error("The server cannot be reached."), { status: 0 });
  }
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status, field: answer.field });
  return answer;
}

/** Ask until an answer comes, and call `onSlow` if that takes a while. It must be safe to repeat. */
export async function insist(path, options, onSlow) {
  const timer = setTimeout(onSlow, 1500);
  try {
    for (let attempt = 0; ; attempt++) {
      try {
        return await call(path, { ...options, patience: 8000 * (attempt + 1) });
      } catch (error) {
        if (error.status) throw error;
        await sleep(Math.min(200 * 2 ** attempt, 1500));
      }
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Keep a socket open to a match, through lost connections and restarts. */
export function follow(id, { onState, onLost, onGone }) {
  let socket, timer;
  let wait = 250;

  function hangUp() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function retry(reason = "") {
    hangUp();
    onLost(reason);
    timer = setTimeout(connect, wait);
    wait = Math.min(wait * 1.5, 3000);
  }

  function listen() {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE);
  }

  function connect() {
    hangUp();
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/matches/${id}/live?beats=true`);
    listen();
    socket.onmessage = ({ data }) => {
      wait = 250;
      listen();
      if (data) onState(JSON.parse(data));
    };
    socket.onclose = ({ code, reason }) => {
      if (![4404, 4410, 4500].includes(code)) return retry(code >= 4000 ? reason : "");
      hangUp();
      onGone(reason);
    };
  }

  // A phone that slept or changed network has a dead socket, and is not told so.
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  // An open socket would keep the page out of the back/forward cache.
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
}
