// When a call to the server fails, Dash tells the page nothing. So a call that goes unanswered
// makes the page look for the server itself, say what it finds, and carry on once it is back.
(() => {
  const AWAY = "The server is not answering, so no change can be saved. The page keeps trying.";
  const SIGNED_OUT = "You are signed out, so no change can be saved. Reload the page to sign in.";
  const LOST = "Your last change was not saved, since the server was away. Please make it again.";

  const unanswered = new Set();
  let away = false;

  speeddash.hooks = {
    request_pre: (call) => unanswered.add(call),
    request_post: (call) => unanswered.delete(call),
  };

  async function look() {
    const sent = [...unanswered];
    const answer = await fetch("connection", { signal: AbortSignal.timeout(20_000) }).catch(() => {});
    if (!answer?.ok) {
      away = true;
      const text = answer?.status === 401 ? SIGNED_OUT : AWAY;
      return speeddash.status("connection", { state: "failed", text });
    }
    // Drawing and jobs are asked for again. Any other call was an edit.
    const lost = away && [...unanswered].some((call) => !/shown|result|cancel/.test(call.output));
    for (const call of away ? [...unanswered] : sent) unanswered.delete(call);
    if (!away && !speeddash.jobs.silent()) return;
    away = false;
    speeddash.status("connection", {});
    if (lost) speeddash.status("transfer", { state: "failed", text: LOST });
    speeddash.jobs.forget();
    speeddash.draw();
  }

  async function watch() {
    if (away || unanswered.size || speeddash.drawing() || speeddash.jobs.silent()) await look();
    setTimeout(watch, 1000);
  }
  setTimeout(watch, 2000);
})();
