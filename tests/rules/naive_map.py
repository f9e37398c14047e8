"""The rules of fleeing written out again, slowly and plainly, for tokens of one space."""

import math
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise

SLACK = 1e-3
DIAGONAL = {0: 1, 1: math.sqrt(2), 2: 1.5, 3: 2}


def touches(start, end, wall):
    """Whether two segments have a point in common."""

    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    a, b = wall[:2], wall[2:4]
    boxes_meet = all(
        min(start[n], end[n]) <= max(a[n], b[n]) and min(a[n], b[n]) <= max(start[n], end[n])
        for n in (0, 1)
    )
    return (
        boxes_meet
        and turn(start, end, a) * turn(start, end, b) <= 0
        and turn(a, b, start) * turn(a, b, end) <= 0
    )


def stops(here, there, wall):
    """A one-way wall lets a step cross from the side that it is set to."""

    def leftness(point):
        return (wall[2] - wall[0]) * (point[1] - wall[1]) - (wall[3] - wall[1]) * (
            point[0] - wall[0]
        )

    passes = {0: False, 1: leftness(here) > leftness(there), 2: leftness(here) < leftness(there)}
    return touches(here, there, wall) and not passes[wall.one_way]


class NaiveMap:
    """A walker's state is its space's centre, and whether its next diagonal costs double."""

    def __init__(self, grid, bounds, walls):
        self.grid, self.bounds, self.size = grid, bounds, grid.size
        self.steps = cache(self._steps)
        self._near = {}
        for wall in walls:
            (left, right), (top, bottom) = (
                sorted(int(each // self.size) for each in wall[n:4:2]) for n in (0, 1)
            )
            for column in range(left - 2, right + 3):
                for row in range(top - 2, bottom + 3):
                    self._near.setdefault((column, row), []).append(wall)

    def centre(self, point):
        """Of the space that a point is in."""
        return self.grid.centre_of(self.grid.spaces_around(point)[0])

    def is_open(self, here, there):
        left, top, right, bottom = self.bounds
        near = self._near.get((int(here[0] // self.size), int(here[1] // self.size)), ())
        return (
            left < there[0] < right
            and top < there[1] < bottom
            and not any(stops(here, there, wall) for wall in near)
        )

    def _steps(self, here):
        """Each open step, and whether it is a diagonal."""
        steps = []
        for space in self.grid.spaces_around(here)[1:]:
            there = self.grid.centre_of(space)
            length = math.dist(here, there) / self.size
            is_diagonal = 1.1 < length < 1.5
            if (length < 1.1 or (is_diagonal and self.grid.diagonals != 6)) and self.is_open(
                here, there
            ):
                steps.append((there, is_diagonal))
        return steps

    def cost(self, is_diagonal, dear):
        if not is_diagonal:
            return 1, dear
        rule = 1 if self.grid.shape == 0 else self.grid.diagonals
        return (DIAGONAL[rule], dear) if rule in DIAGONAL else (2 if dear else 1, not dear)

    def spread(self, start, allowed=lambda here, there: True, budget=math.inf):
        """The least cost of each space."""
        costs, done, frontier = {}, set(), [(0, start, self.grid.diagonals == 5)]
        while frontier:
            spent, here, dear = heappop(frontier)
            if (here, dear) in done or spent > budget + SLACK:
                continue
            done.add((here, dear))
            costs.setdefault(here, spent)
            for there, is_diagonal in self.steps(here):
                if allowed(here, there):
                    cost, next_dear = self.cost(is_diagonal, dear)
                    heappush(frontier, (spent + cost, there, next_dear))
        return costs

    def check(self, clerics, occupants, routes, feet, keep_away=10, ties=False, floor=None):
        """`routes` are in the order of moving. Checking `ties` is slow on a large map.

        For ghosts this map has no walls, and `floor` is the one that has.
        """
        walks = {each: {} if floor else self.spread(self.centre(each.centre)) for each in clerics}
        standing = {occupant.id: self.centre(occupant.body.centre) for occupant in occupants}
        by_id = {occupant.id: occupant for occupant in occupants}
        budget = feet / self.grid.distance

        def distance(space):
            return min(
                walks[each].get(space, math.dist(space, each.centre) / self.size)
                for each in clerics
            )

        head_starts = [distance(standing[id]) for id in routes]
        assert all(a > b - SLACK for a, b in pairwise(head_starts)), "order"
        for id, route in routes.items():
            body, start = by_id[id].body, standing.pop(id)
            taken = set(standing.values()) - {start}
            barred = {
                space for other, space in standing.items() if by_id[other].side != by_id[id].side
            }
            if floor:
                walkers = [start, *(self.centre(each.centre) for each in clerics)]
                taken |= set(self.spread(start)).difference(*map(floor.spread, walkers))
                barred = set()

            def allowed(here, there, barred=barred):
                return there not in barred and distance(there) >= distance(here) - SLACK

            def on_a_detour(_, there, barred=barred, start=start):
                nearer_by = (distance(start) - distance(there)) * self.grid.distance
                keeps_away = distance(there) * self.grid.distance > keep_away + SLACK
                is_tolerable = nearer_by <= SLACK or (nearer_by <= 10 + SLACK and keeps_away)
                return there not in barred and is_tolerable

            def farthest(rule, start=start, taken=taken):
                within_reach = self.spread(start, rule, budget)
                return max(distance(each) for each in within_reach if each not in taken)

            path = [self.centre(body._replace(x=x, y=y).centre) for x, y in route.path]
            assert path[0] == start
            gains = distance(path[-1]) > distance(start) + SLACK
            is_stuck = farthest(allowed) <= distance(start) + SLACK
            rule = on_a_detour if is_stuck and (gains or route.cornered) else allowed
            spent, dear = 0, self.grid.diagonals == 5
            for here, there in pairwise(path):
                assert there in dict(self.steps(here)), (
                    "it touches a wall, leaves the map or skips a space"
                )
                assert rule(here, there), "it comes nearer, or passes through a foe"
                cost, dear = self.cost(dict(self.steps(here))[there], dear)
                spent += cost
            assert spent <= budget + SLACK, "it overspends"
            assert abs(route.feet - spent * self.grid.distance) < SLACK, "it misstates its move"
            assert list(route.may_stop) == [each not in taken for each in path[1:]]
            assert route.cornered or path[-1] not in standing.values(), "it ends on another token"
            assert distance(path[-1]) >= farthest(rule) - SLACK, "it could have got farther"
            if is_stuck:
                # Going round is only for one that could not have set out.
                straight_on = [start] if gains else path
                self._check_it_sets_out(straight_on, allowed, distance, taken, budget)
            if ties and gains:
                ends = set(self.spread(start, rule, budget)) - taken
                self._check_its_prospects(path[-1], ends, distance, clerics, budget)
            standing[id] = path[-1]

    def _check_its_prospects(self, end, ends, distance, clerics, budget):
        """Of the most distant ends, it leads farthest, and then is farthest in a straight line."""

        def leads_away(here, there):
            return distance(there) >= distance(here) - SLACK

        def straight_line(space):
            return min(math.dist(space, each.centre) for each in clerics)

        def prospects(space):
            return max(map(distance, self.spread(space, leads_away, 3 * budget)))

        rivals = [each for each in ends - {end} if distance(each) >= distance(end) - SLACK]
        own = prospects(end)
        for rival in rivals:
            lead = prospects(rival) - own
            assert lead < SLACK, "it does not look ahead"
            is_farther_off = straight_line(rival) > straight_line(end) + 0.01
            assert not (lead > -SLACK and is_farther_off), "it is not farthest in a straight line"

    def _check_it_sets_out(self, path, allowed, distance, taken, budget):
        """With nothing more distant in one move, it heads for the nearest space that is."""

        def to_the_nearest(start):
            costs = self.spread(start, allowed)
            better = (each for each in costs if distance(each) > distance(start) + SLACK)
            return min((costs[each] for each in better if each not in taken), default=None)

        before = to_the_nearest(path[0])
        if len(path) > 1:
            assert to_the_nearest(path[-1]) < before + SLACK, "it moves, and gains nothing"
        elif before is not None:
            in_reach = self.spread(path[0], allowed, budget)
            on_the_way = [each for each in in_reach if each != path[0] and each not in taken]
            nearer = [each for each in on_the_way if (to_the_nearest(each) or 99) < before - SLACK]
            is_hemmed_in = budget < 2 or len(on_the_way) + 1 < len(in_reach)
            assert is_hemmed_in or not nearer, "it stands still, and could have set out"
