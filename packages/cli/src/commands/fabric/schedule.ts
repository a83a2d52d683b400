/** Every pair of `members`, in rounds in which no member is used twice: n - 1 rounds, or n if n is odd. */
export function roundRobin<Member>(members: readonly Member[]): [Member, Member][][] {
  const seats: (Member | undefined)[] = members.length % 2 === 0 ? [...members] : [...members, undefined];
  const rounds: [Member, Member][][] = [];
  while (rounds.length < seats.length - 1) {
    const pairs = seats.slice(0, seats.length / 2).map((one, seat) => [one, seats[seats.length - 1 - seat]]);
    rounds.push(pairs.filter((pair): pair is [Member, Member] => !pair.includes(undefined)));
    // The first seat stays, and the others move round by one.
    seats.splice(1, 0, seats.pop());
  }
  return rounds;
}

/** Packs any set of links into such rounds. */
export function intoRounds<Link extends { from: unknown; to: unknown }>(links: readonly Link[]): Link[][] {
  const rounds: { links: Link[]; busy: Set<unknown> }[] = [];
  for (const link of links) {
    let round = rounds.find(({ busy }) => !busy.has(link.from) && !busy.has(link.to));
    if (!round) {
      round = { links: [], busy: new Set() };
      rounds.push(round);
    }
    round.links.push(link);
    round.busy.add(link.from).add(link.to);
  }
  return rounds.map((round) => round.links);
}
