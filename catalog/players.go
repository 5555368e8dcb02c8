package catalog

import "github.com/agon/agon/gather/player"

func (c *Catalog) addPlayers() {
	c.Players.Add("random", "Picks each of the nine moves equally often", player.Random())
	c.Players.Add("waiter", "Never moves", player.Waiter())
	c.Players.Add("handshake", "Walks at random, and meets whoever it sees", player.Handshake())
	c.Players.Add("sweeper", "Sweeps the board in lanes, and meets whoever it sees", player.Sweeper())
	c.Players.Add("hunter", "Meets, follows marks, and searches the cells seen longest ago", player.Hunter())
}
