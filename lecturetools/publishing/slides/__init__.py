"""One chapter as a deck: `cutting` chooses what goes on the slides, and deck.js lays them out."""
