package catalog

import "github.com/agon/agon/gather/player"

func (c *Catalog) addPlayers() {
	c.Players.Add("random", "Picks each of the nine moves equally often", player.Random())
	c.Players.Add("waiter", "Never moves", player.Waiter())
	c.Players.Add("handshake", "Walks at random, and meets whoever it sees", player.Handshake())
	c.Players.Add("sweeper", "Sweeps the board in lanes, and meets whoever it sees", player.Sweeper())
	c.Players.Add("hunter", "Meets, follows marks, and searches the cells seen longest ago", player.Hunter())
	c.Players.Add("collector", "Player 1 sweeps the board while the others wait", player.Collector())
	c.Players.Add("cross", "Player 1 draws a ring, and the others follow it to its end", player.Cross())
	c.Players.Add("diagonal", "Player 1 draws half a diagonal, and the others follow it to its end", player.Diagonal())
	c.Players.Add("champion", "Gathers by a plan worked out for the board, and hunts if there are strangers", player.Champion())
}
