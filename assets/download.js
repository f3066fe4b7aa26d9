// Fetches what a download link offers, so that the page can show a wait and a refusal.
addEventListener("click", async (event) => {
  const link = event.target.closest('a[download]:is([href^="download/"], [href^="export/"])');
  if (!link) return;
  event.preventDefault();
  const tell = (news) => speeddash.status("transfer", news);
  tell({ state: "running", text: "Preparing the download…" });
  try {
    const answer = await fetch(link.href);
    if (!answer.ok) {
      tell({ state: "failed", text: (await answer.json()).error });
      return speeddash.draw();
    }
    const href = URL.createObjectURL(await answer.blob());
    const download = decodeURIComponent(answer.headers.get("X-File-Name"));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    tell({});
  } catch {
    const text = "The download failed. Check that the server is running; its log may have the cause.";
    tell({ state: "failed", text });
  }
});
