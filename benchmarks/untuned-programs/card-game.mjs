// Plays rounds of blackjack with several strategies.
import { randomInt, resetRandom } from "../random.mjs";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const getPoints = ({ rank }) => (rank === "A" ? 11 : Number(rank) || 10);

class Hand {
  cards = [];

  get total() {
    let total = this.cards.reduce((sum, card) => sum + getPoints(card), 0);
    for (let aces = this.cards.filter((card) => card.rank === "A").length; total > 21 && aces > 0; aces--) total -= 10;
    return total;
  }
}

const STRATEGIES = {
  cautious: (hand) => hand.total < 12,
  dealer: (hand) => hand.total < 17,
  basic: (hand, shown) => hand.total < (getPoints(shown) >= 7 ? 17 : 13),
};

function shuffleDeck() {
  const deck = [..."SHDC"].flatMap((suit) => RANKS.map((rank) => ({ suit, rank })));
  for (let i = deck.length - 1; i > 0; i--) {
    const j = randomInt(i + 1);
    [deck[i], deck[j]] = [deck[j], deck[i]];
  }
  return deck;
}

export function run(n) {
  resetRandom();
  const winnings = Object.fromEntries(Object.keys(STRATEGIES).map((name) => [name, 0]));
  for (let round = 0; round < 4 * n; round++) {
    const deck = shuffleDeck();
    const play = (shouldHit, shown) => {
      const hand = new Hand();
      while (shouldHit(hand, shown)) hand.cards.push(deck.pop());
      return hand;
    };
    const dealer = play(STRATEGIES.dealer);
    for (const [name, strategy] of Object.entries(STRATEGIES)) {
      const { total } = play(strategy, dealer.cards[0]);
      winnings[name] += total > 21 ? -1 : dealer.total > 21 ? 1 : Math.sign(total - dealer.total);
    }
  }
  return winnings.cautious + 3 * winnings.dealer + 7 * winnings.basic;
}
