// Taps that break or slow a connection at an exact byte.

/** Ends each connection at the byte of its output that `nextOffset` names, until `count` have been cut. */
export function cutting(count, nextOffset) {
  const counters = { cuts: 0 };
  const tap = (connection, direction) => {
    let left = nextOffset(direction);
    const write = connection.write.bind(connection);
    connection.write = (chunk) => {
      if (left < 0) return false;
      left -= chunk.length;
      if (left >= 0) return write(chunk);
      if (counters.cuts === count) {
        left = Number.POSITIVE_INFINITY;
        return write(chunk);
      }
      counters.cuts++;
      write(chunk.subarray(0, chunk.length + left), () => connection.destroy());
      return false;
    };
  };
  return { tap, counters };
}

/** Lets `bytes` of the first connection's output through, and holds the rest until `pass` or `resume`. */
export function stalling(bytes) {
  const stall = { hasStalled: false };
  stall.tap = (connection) => {
    if (stall.resume) return;
    const write = connection.write.bind(connection);
    const held = [];
    let left = bytes;
    connection.write = (chunk) => {
      if (left >= chunk.length) {
        left -= chunk.length;
        return write(chunk);
      }
      if (left > 0) write(chunk.subarray(0, left));
      held.push(Buffer.from(chunk.subarray(left)));
      left = 0;
      stall.hasStalled = true;
      return false;
    };
    stall.pass = (count) => {
      left = count;
      for (const chunk of held.splice(0)) connection.write(chunk);
      if (held.length === 0) connection.emit('drain');
    };
    stall.resume = () => stall.pass(Number.POSITIVE_INFINITY);
  };
  return stall;
}
