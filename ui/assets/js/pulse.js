// A worker's clock. Browsers slow a hidden tab's own timers to one a minute, which would let its draft's lease lapse.
setInterval(() => postMessage(null), 3000);
