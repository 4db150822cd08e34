// The server's API, and the socket on which it tells of changes.

const SILENCE = 45_000;

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** The answer to a request. A failure has the server's message, and `status` 0 if none came. */
export async function call(path, { body, token } = {}) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  if (body && !(body instanceof Blob)) {
    headers["content-type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response, answer;
  try {
    response = await fetch(`/api/${path}`, { method: body ? "POST" : "GET", headers, body });
    answer = await response.json();
  } catch {
    throw Object.assign(new Error("The server cannot be reached."), { status: 0 });
  }
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}

/** Keep a socket open to a match, through lost connections and restarts. */
export function follow(id, { onState, onLost, onGone }) {
  let socket, timer;
  let wait = 250;

  function connectIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(connect, milliseconds);
  }

  function connect() {
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/matches/${id}/live`);
    connectIn(10_000);
    socket.onmessage = ({ data }) => {
      wait = 250;
      connectIn(SILENCE);
      onState(JSON.parse(data));
    };
    socket.onclose = ({ code, reason }) => {
      clearTimeout(timer);
      if ([4404, 4410, 4500].includes(code)) return onGone(reason);
      onLost(code >= 4000 ? reason : "");
      connectIn(wait);
      wait = Math.min(wait * 1.5, 3000);
    };
  }

  // A phone that slept or changed network has a dead socket, and is not told so.
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}
