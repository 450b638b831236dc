"""One query with CTEs, a window and a self-join, spelled at random, with a mistake or none."""

import re

# {a} is a name that may be any. [x|y] is one of several spellings. <x;y;z> joins its parts by x,
# in any order. An alias before a dot with a `?` may be left out.
QUERY = """
WITH {spend} AS (
  SELECT <, ;{o}?.customer_id [AS|] {who};sum({o}?.amount - {o}?.id) [AS|] {total}>
  FROM orders [AS|] {o}
  WHERE < AND ;< = ;{o}?.status;'paid'>;[{o}?.amount > 5|5 < {o}?.amount]>
  GROUP BY [{who}|{o}?.customer_id]
), {late} AS (
  SELECT <, ;{l}?.customer_id [AS|] {buyer};count([*|1]) [AS|] {n}>
  FROM orders [AS|] {l}
  WHERE < AND ;{l}?.status [!=|<>] 'sent';(< OR ;{l}?.amount = 1;{l}?.id = 2>)>
  GROUP BY {l}?.customer_id
), {team} AS (
  SELECT {e}.id [AS|] {key},
    rank() OVER (PARTITION BY {m}.name ORDER BY {e}.pay [ASC|]) [AS|] {place}
  FROM < [INNER|] JOIN ;staff {e};staff {m}> ON < = ;{e}.boss;{m}.id>
  WHERE [{e}.pay <= {m}.pay|{m}.pay >= {e}.pay]
)
SELECT [DISTINCT] {c}?.name, {s}?.{total} [AS|] {shown}, {t}?.{place}, {x}?.{n}
FROM < JOIN ;customers {c};{spend} {s}> ON < = ;{c}.id;{s}?.{who}>
[INNER|] JOIN {team} {t} ON < = ;{t}?.{key};{c}.id>
LEFT [OUTER|] JOIN {late} {x} ON < AND ;< = ;{x}?.{buyer};{c}.id>;{x}?.{n} = 3>
WHERE [{c}?.region|"region"|REGION] IN (<, ;'EU';'US'>)
ORDER BY [2|{shown}|{s}?.{total}] DESC, [1|{c}?.name]
LIMIT 10"""

# Each replaces pieces of the query.
MISTAKES = {
    "other side of the self-join": [("BY {m}.name", "BY {e}.name")],
    "self-join turned round": [("{e}.boss;{m}.id", "{m}.boss;{e}.id")],
    "alias for another table": [("customers {c}", "staff {c}")],
    "sides of <=": [("[{e}.pay <= {m}.pay|{m}.pay >= {e}.pay]", "{m}.pay <= {e}.pay")],
    "sides of -": [("{o}?.amount - {o}?.id", "{o}?.id - {o}?.amount")],
    "outer join moved": [("[INNER|] JOIN {team}", "LEFT JOIN {team}"), ("LEFT [OUTER|]", "")],
    "right join": [("LEFT [OUTER|]", "RIGHT")],
    "string's case": [("'paid'", "'Paid'")],
    "from ON to WHERE": [(";{x}?.{n} = 3>\nWHERE", ">\nWHERE {x}?.{n} = 3 AND")],
    "to another CTE": [(";[{o}?.amount > 5|5 < {o}?.amount]", ""), ("'sent'", "'sent';amount > 5")],
    "brackets": [("(< OR ;{l}?.amount = 1;{l}?.id = 2>)", "{l}?.amount = 1 OR {l}?.id = 2")],
    "OR for AND": [("< AND ;< = ;{o}", "< OR ;< = ;{o}")],
    "DISTINCT": [("[DISTINCT]", "")],
    "aggregate": [("sum(", "avg(")],
    "direction": [("[ASC|]", "DESC")],
    "position": [("[2|{shown}|{s}?.{total}]", "3")],
    "sort keys": [(" DESC, [1|{c}?.name]", " DESC"), ("BY [2", "BY 1, [2")],
    "partition for order": [("PARTITION BY {m}.name ORDER BY", "ORDER BY {m}.name,")],
    "other column of a CTE": [("{s}?.{who}>", "{s}?.{total}>")],
    "limit": [("LIMIT 10", "LIMIT 1")],
}
_CHOICE = re.compile(r"\[([^][]*)\]")
_LIST = re.compile(r"<([^;<>]*);((?:[^<>]| [<>]=? |<>)*?)(?<! )(?<!<)>")


def spelled(dice, mistake=None):
    sql = QUERY
    for old, new in MISTAKES.get(mistake, ()):
        assert old in sql
        sql = sql.replace(old, new)
    sql = _CHOICE.sub(lambda found: dice.choice(found[1].split("|")), sql)
    while found := _LIST.search(sql):
        parts = found[2].split(";")
        sql = sql.replace(found[0], found[1].join(dice.sample(parts, len(parts))), 1)
    sql = re.sub(r"(\{\w+\})\?\.", lambda found: dice.choice(["", f"{found[1]}."]), sql)
    # From one stock, so that a name of one spelling means something else in the next.
    holes = sorted(set(re.findall(r"\{(\w+)\}", sql)))
    names = (f"t{number}" for number in dice.sample(range(len(holes)), len(holes)))
    return sql.format(**dict(zip(holes, names, strict=True)))
