// Not a module, since a browser loads none from file:, and this has to say so.

if (location.protocol === "file:") {
  cannotStart(
    "This page must come from a web server.",
    "A browser does not let a file on disk load the game beside it. " +
      "Run `vxcook web --serve`, or put this folder on any web host.",
  );
} else {
  import("./main.js").catch((error) =>
    cannotStart(
      "The player could not start.",
      `Some of its files may be missing from the server, or this browser may be too old.\n${error}`,
    ),
  );
}

/**
 * @param {string} heading
 * @param {string} text
 */
function cannotStart(heading, text) {
  const section = document.createElement("section");
  section.appendChild(document.createElement("h2")).textContent = heading;
  section.appendChild(document.createElement("pre")).textContent = text;
  document.getElementById("messages")?.append(section);
  document.getElementById("loading")?.remove();
}
