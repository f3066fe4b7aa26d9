// Asks for the job that the screen wants, and shows the ledger's news of it.
(() => {
  const CANCELLED = { state: "cancelled", text: "The work was cancelled." };
  const LOST = { state: "failed", text: "The cache did not keep the result. Run it again." };
  const SILENCE = 3000; // Milliseconds without news after which Dash has given up polling.

  let wanted = null; // The screen's request, with the stage that it was drawn from.
  let job = {}; // The one last asked for: its news, and the last stage that was `drawn` for it.

  const active = () => ["queued", "running"].includes(job.state);
  const halted = () => ["failed", "cancelled"].includes(job.state);

  function start() {
    job = { key: wanted.key, state: "queued", text: "Starting", drawn: 0, heard: Date.now() };
    dash_clientside.set_props("request", { data: { ...wanted, at: job.heard } });
  }

  function update(news) {
    Object.assign(job, news, { heard: Date.now() });
    // The screen may still hold an earlier model's answer, dimmed.
    if (halted() && wanted?.key === job.key) speeddash.draw();
    follow();
  }

  function follow() {
    // A screen that is on its way will say what it wants.
    if (wanted && !speeddash.drawing()) {
      if (wanted.key !== job.key) start();
      else if (job.stage > Math.max(wanted.stage, job.drawn)) {
        job.drawn = job.stage;
        speeddash.draw();
      } else if (job.state === "done") return update(LOST);
    }
    speeddash.status("fit", wanted?.key === job.key && job.state !== "done" ? job : {});
  }

  speeddash.jobs = {
    want(request) {
      wanted = request;
      if (job.state === "done" && wanted?.key !== job.key) job = {};
      follow();
    },
    halted: () => (halted() ? job.key : null),
    silent: () => active() && Date.now() - job.heard > SILENCE,
    // Asking again joins the same job, if the server still has it.
    forget: () => (job = active() ? {} : job),
  };

  addEventListener("click", ({ target }) => {
    if (target.closest("#fit-cancel") && active()) update(CANCELLED);
    if (target.closest("#fit-retry") && wanted) {
      start();
      speeddash.draw();
      follow();
    }
  });

  function hear(news) {
    if (active() && (news.key ??= job.key) === job.key) update(news);
  }
  window.dash_clientside = { ...window.dash_clientside, jobs: { hear } };
})();
