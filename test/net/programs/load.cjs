// Makes requests, each on a new connection, until its input ends. It prints each new kind of answer, and at last all counts.
const http = require('node:http');
const { text } = require('node:stream/consumers');

const [host, port] = process.argv.slice(2);
const counts = {};
let isRunning = true;
process.stdin.resume().on('end', () => {
  isRunning = false;
});

const get = () =>
  new Promise((resolve) => {
    const failed = (error) => resolve(`failed: ${error.message}`);
    http.get({ host, port, agent: false }, (response) => text(response).then(resolve, failed)).on('error', failed);
  });

void (async () => {
  let last;
  while (isRunning) {
    const answer = await get();
    counts[answer] = (counts[answer] ?? 0) + 1;
    if (answer !== last) console.log(answer);
    last = answer;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  console.log(JSON.stringify(counts));
})();
