// Short names for texts. They tell texts apart, and protect nothing.

/** @param {string} text */
export function shortHash(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) >>> 0;
  return hash.toString(36);
}
