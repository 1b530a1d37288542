"use strict";

// Marks an answer as parts.py does. One table of cases tests both.

const DECIMAL = "(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:e[-+]?[0-9]+)?";
const NUMBER = new RegExp(`^([-+]?) ?(${DECIMAL})(?: ?/ ?([-+]?${DECIMAL}))?$`);
const COMMA_BEFORE_THREE_DIGITS = /(?:^|[^0-9.])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])/;

// The entry is the text typed for a number, or else the list of the keys chosen.
function judge(part, entry) {
  if (part.kind === "number") return judgeNumber(part, entry);
  if (!entry.length) return { status: "blank", hint: "" };
  const extra = part.options.filter(option => entry.includes(option.key) && !option.right);
  const missing = part.options.filter(option => !entry.includes(option.key) && option.right);
  const [first] = [...extra, ...missing];
  return first ? { status: "wrong", hint: first.hint } : { status: "right", hint: "" };
}

function judgeNumber(part, text) {
  const plain = text.toLowerCase().trim().replace(/\s+/g, " ").replace(/[−–—‐‑]/g, "-");
  if (!plain) return { status: "blank", hint: "" };
  if (COMMA_BEFORE_THREE_DIGITS.test(plain)) {
    const hint = "This comma could be a decimal comma or mark the thousands. Write a point for a " +
      "decimal, and nothing between the thousands.";
    return { status: "unreadable", hint };
  }
  const match = NUMBER.exec(plain.replaceAll("⁄", "/").replaceAll(",", "."));
  const number = match ? Number(match[1] + match[2]) / Number(match[3] ?? 1) : NaN;
  if (!Number.isFinite(number)) {
    const hint = "This cannot be read as a number. Write it like 3, -0.5 or 2/3.";
    return { status: "unreadable", hint };
  }
  const isNear = ({ value, tolerance }) => Math.abs(number - value) <= tolerance;
  if (isNear(part)) return { status: "right", hint: "" };
  return { status: "wrong", hint: (part.mistakes.find(isNear) ?? part).hint };
}
