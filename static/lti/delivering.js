// Follow the delivery, unless the reader has begun to use the page.
let isInUse = false;
for (const kind of ["focusin", "pointerdown"]) addEventListener(kind, () => (isInUse = true));
setTimeout(() => isInUse || location.reload(), 5000);
