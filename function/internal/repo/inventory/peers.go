package inventory

// SameCluster returns a test of whether two parts surely go to one cluster. Goroutines may not share it.
func (v *Inventory) SameCluster() func(a, b *Part) bool {
	meet := v.rivalry()
	return func(a, b *Part) bool {
		return a.Cluster() == b.Cluster() && !a.site.Doubtful && !b.site.Doubtful &&
			(a.site.Start == b.site.Start || meet(a, b))
	}
}
