// Any browser can read this, so that one too old for the rest can be told so.

(function () {
  var script = document.createElement("script");
  var why = location.protocol === "file:" ? "not-hosted" : self.origin === "null" ? "shut-in" : isTooOld() ? "too-old" : "";
  if (why) return say(why);
  script.type = "module";
  script.src = document.currentScript.src.replace("start.js", "shell.js");
  script.onerror = function () {
    say("not-fetched");
  };
  document.documentElement.className = "can-wake";
  document.head.appendChild(script);

  function isTooOld() {
    return !(self.WebAssembly && WebAssembly.Tag && self.DecompressionStream && self.CSS && CSS.supports("selector(:has(a))"));
  }

  function say(id) {
    document.documentElement.className = "";
    document.getElementById(id).removeAttribute("hidden");
  }
})();
