// Sends the files picked or dropped at any [data-upload] element; its value is a study to add
// them to, or empty. dcc.Upload would hold a whole file in the tab's memory, several times over.
(() => {
  const tell = (state, text, share) => speeddash.status("transfer", { state, text, share });
  const zoneOf = (event) => event.target.closest?.("[data-upload]");
  let sending = null;

  async function send(files, study) {
    if (!files.length) return;
    sending?.abort();
    const address = `upload?${new URLSearchParams({ study, editor: speeddash.editor })}`;
    const request = (sending = new XMLHttpRequest());
    const fail = () =>
      tell(
        "failed",
        request.response?.error ??
          "The upload did not finish, and nothing was saved. Check that the server is running " +
            "and that the file is not a folder, then try again.",
      );
    tell("running", "Uploading…");

    // Asking first spares the wait for an upload that would be refused.
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    try {
      const { error } = await (await fetch(`${address}&bytes=${bytes}`)).json();
      if (error) return tell("failed", error);
    } catch {
      return fail();
    }

    const form = new FormData();
    for (const file of files) form.append("files", file, file.name);
    request.open("POST", address);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) =>
      loaded < total
        ? tell("running", `Uploading… ${Math.round((100 * loaded) / total)}%`, loaded / total)
        : tell("running", "Saving the files…");
    request.onerror = fail;
    request.onload = () => (request.response?.study ? show(request.response.study) : fail());
    request.send(form);
  }

  function show(study) {
    if (study === new URLSearchParams(location.search).get("study")) speeddash.draw();
    else speeddash.open(`?study=${study}&view=data`);
    tell("idle");
  }

  function pick(zone) {
    const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    picker.onchange = () => send([...picker.files], zone.dataset.upload);
    picker.click();
  }

  document.addEventListener("click", (event) => {
    if (zoneOf(event)) pick(zoneOf(event));
  });

  document.addEventListener("keydown", (event) => {
    // A button turns these keys into a click by itself.
    if (event.target.matches?.("[data-upload]:not(button)") && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      pick(event.target);
    }
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Also off target, where the browser would leave the page to show the file.
      event.preventDefault();
      const zone = zoneOf(event);
      zone?.classList.toggle("dragging", type === "dragover");
      if (zone && type === "drop") send([...event.dataTransfer.files], zone.dataset.upload);
    });
  }
})();
