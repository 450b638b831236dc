# Each key of `claims`, `stated` and `rests` names a result, and then those of other queries.
results:
  count:
    asked: How many paid invoices over $200 were there in 2024?
    sql: SELECT count(*) AS n FROM invoices WHERE status = 'paid' AND cents > 20000
    columns: {n: [991]}
  all: {sql: SELECT count(*) AS n FROM invoices, columns: {n: [1200]}}
  variant: {sql: SELECT count(*) AS n FROM invoices WHERE cents >= 20000, columns: {n: [1003]}}
  like_count: {columns: {n: [991], voided: [14]}}
  zero: {asked: How many invoices are late?, columns: {n: [0]}}
  small: {asked: How many shops have closed?, columns: {n: [3]}}
  follow_up:
    asked: How many invoices in 2023? There were 640 invoices. And in 2024?
    columns: {n: [991]}
  revenue:
    asked: What was our revenue, in dollars?
    sql: SELECT sum(total_cents) / 100.0 AS revenue FROM invoices
    columns: {revenue: [116204.10]}
  cents:
    asked: What was our revenue?
    sql: SELECT sum(total_cents) AS revenue FROM invoices
    columns: {revenue: [123456789]}
  loss: {asked: What was the profit?, columns: {profit: [-4200.5]}}
  share:
    asked: What share of invoices is late?
    sql: SELECT avg(is_late::INT) AS share FROM invoices
    columns: {share: [0.2034]}
  tested:
    sql: SELECT avg((wait_minutes <= 5)::INT) AS prompt FROM repairs
    columns: {prompt: [0.823]}
  hours: {asked: How long does a repair take?, columns: {avg_hours: [84.25]}}
  city: {asked: Which city has the most shops?, columns: {city: [Porto]}}
  other_city: {columns: {city: [Braga]}}
  named: {asked: Is Porto or Braga larger?, columns: {city: [Porto]}}
  day: {asked: When did the first shop open?, columns: {opened: [2021-03-04]}}
  flag: {asked: Is the Porto shop open?, columns: {is_open: [true]}}
  nothing: {asked: Which shops are closed?, columns: {shop: []}}
  channels:
    asked: Orders and revenue by channel?
    sql: SELECT channel, count(*) AS orders, sum(cents) / 100.0 AS revenue FROM t GROUP BY 1 ORDER BY 3 DESC
    columns:
      channel: [web, kiosk, phone, mail]
      orders: [620, 310, 143, 27]
      revenue: [90410.25, 51200.75, 30877.4, 2950.0]
  gross_channels:
    columns:
      channel: [web, kiosk, phone, mail]
      revenue: [99450.5, 56320.8, 33965.1, 3245.0]
  months:
    asked: Sign-ups by month?
    columns:
      month: [2024-01-01, 2024-02-01, 2024-03-01, 2024-04-01]
      signups: [400, 520, 481, 733]
  countries: {columns: {country: [PT, ES, GB], shops: [61, 44, 12]}}
  years: {columns: {year: [2023, 2024], sales: [8000, 12400]}}
  cohorts:
    sql: SELECT cohort, count(*) AS members, count(left_on) AS gone FROM t GROUP BY 1
    columns: {cohort: [2019, 2020, 2021], members: [140, 171, 202], gone: [12, 19, 31]}
  floors:
    sql: SELECT floor, count(*) AS desks FROM t GROUP BY 1
    columns: {floor: [1, 2, 3], desks: [58, 91, 37]}
  vets: {columns: {vet: [Ana Costa, Ben Okoro, Chloe Wu], visits: [188, 171, 140]}}
  sources: {columns: {source: [search, friend, wom], leads: [530, 212, 97]}}
  tenders:
    columns: {tender: [transfer, card], payments: [210, 640], total: [71000.5, 38000.25]}
  teams: {columns: {team: [Billing, Sales], avg_seconds: [654, 312]}}
  parcels: {columns: {mode: [GND, AIR, FRT, null], parcels: [412, 236, 88, 31]}}
  visits: {columns: {day: [Mon, Tue, Wed, Thu, Fri, Sat, Sun], visits: [13, 10, 12, 14, 31, 40, 16]}}
  fees: {columns: {fees_2023: [8200.5], fees_2024: [7100.25]}}
  returns: {columns: {aisle: [toys, books, tools], return_rate: [0.142, 0.118, 0.064]}}
  districts: {columns: {district: [north, east, west], restaurants: [6, 4, 1], tables: [310, 420, 295]}}
  span: {columns: {first_day: [2021-03-04], last_day: [2022-08-19]}}

claims:
  tested:
    - 82.3% were seen promptly.
  count:
    - ""
    - There were 991 paid invoices over $200 (20,000 cents) in 2024.
    - Just under a thousand, or about 83 a month.
    - Nine hundred and ninety-one.
    - Between 900 and 1,000.
    - "```sql\nSELECT 77\n```\nSee https://example.com/55, `LIMIT 44`, INV-3344 and invoice #812."
    - "1. I filter on 2 columns.\n2. Then I count. Want the top 10 as well?"
    - There were «919».
    - There were `«919»`.
    - «None».
    - I count «2010».
    - There were «1,000».
    - Just over «a thousand».
    - There were «200» of them.
    - There were «no invoices» like that.
    - You could read it as 991, but «919» invoices were paid.
  count all:
    - 991, out of 1,200 in all, which is 83%.
    - There were «1,200».
    - 991, out of «1,300» in all.
  follow_up:
    - There were 991, up 55% from 640.
    - There were «640» invoices.
  cents:
    - $1.2M, or $1,234,567.89 to the cent.
    - Der Umsatz beträgt 1.234.567,89 €.
    - Le total est de 1 234 567,89 €.
    - Somewhere in the $1.2–1.3M range.
    - Revenue was «$123,456,789».
    - Revenue was «$1.3M».
  loss:
    - We lost $4,200.50, so the profit is -$4.2k.
  revenue:
    - It was «-$116,204».
  share:
    - 20.3%, which is a fifth, or one in five.
    - About one paid invoice in five.
    - It is «0.2%».
    - About «a third» of them.
  hours:
    - About 3.5 days, or 84 hours 15 minutes.
    - 84 hours, so a weekend and a half.
    - It takes «84 days».
  city:
    - Porto has the most.
    - This query groups shops by city. Ties are broken by name.
    - «Braga» has the most shops.
    - Porto has many, but the one with the most is «Braga».
    - Well clear of Porto, «Braga» has the most.
    - Porto. In the north, Braga has the most.
    - Porto has the most. By sales, Braga has the most.
  day:
    - On 4 March 2021.
    - On «March 14, 2021».
  flag:
    - Yes, it is.
    - «No», it is closed.
  nothing:
    - None. The query found 0 rows.
    - «12» shops are closed.
  channels:
    - Web leads with 620 orders, twice the kiosk's and 56% of all 1,100. The other 3 have 480.
    - Web and kiosk have 620 and 310 orders respectively, and $141.6k together.
    - Web earns $146 per order, and $39,210 more than the kiosk.
    - Web has «310» orders and the kiosk «620».
    - «310» came from web, and 143 from phone.
    - Web has 620 orders, «three times» as many as the kiosk.
    - «Kiosk has the most» orders.
    - «Phone earned more than the kiosk».
    - "| Channel | Orders | Revenue |\n|-|-|-|\n| web | «90,410» | «620» |\n| mail | 27 | $2,950 |"
    - "- web: 620\n- «Fax»: 310\n- phone: 143"
    - Orders run from 27 (mail) to 620 (web).
    - Orders run from «143» (mail) to 620 (web).
    - 620, web; 310, kiosk; 143, phone.
    - Web is 310 orders clear of second place.
    - Web is about «480» orders ahead of the kiosk.
    - Web earned $90,410. That is $145.82 an order, to $165.16 for the kiosk.
    - The two that are staffed earned $82,078.
    - Kiosk and phone combined trail web by $8,332.
    - Two channels topped $50k.
    - Web and kiosk are the largest.
    - Apart from web, the channels made $85,028.
    - Led by web, revenue was $175,438.
    - Web earned «$175,438».
    - "| Channel | Revenue ($k) |\n|-|-|\n| web | 90.4 |\n| kiosk | «57.2» |"
    - The average is «1,100» orders.
    - "| Channel | Gap to leader |\n|-|-|\n| phone | $59,533 |\n| mail | «$78,460» |"
  months:
    - Sign-ups rose 30% in February, and April was the peak at 733. Q1 had 1,401.
    - Sign-ups «fell» from January to April.
    - "- Feb: 520 (+30%)\n- Mar: 481 («+7.5%»)"
    - March had «520».
    - "2024-02: 520, 2024-03: «733»"
    - 400 (January), 520 (February), 481 (March).
    - April climbed 52% to 733, and March eased by 39.
    - Sign-ups grew by 111 a month.
    - They stood at 400 in January, then rose 83% to a high of 733 in April.
    - After a slow January, the best came in April, at «400».
    - By March we had 1,401. Since February there have been 1,734.
    - January had 400 and February «1,001», for 2,134 in all.
    - «March was the low point».
    - "| Month | Change |\n|-|-|\n| Feb | +30% |\n| Apr | +«83%» |"
  years:
    - Sales were up 55%, or $4,400.
    - 2023 was 35% lower, at 65% of 2024.
    - Sales were up «35%».
    - Sales were up «155%» on 8,000.
  cohorts:
    - The 2020 cohort lost 19 of 171 (11%).
    - The 2020 cohort lost «31» of its 171.
    - About «a third» have gone (62 of 513).
  floors:
    - "- 1 floor: 58\n- 2 floors: 91"
    - Floor 2 has «37» desks and floor 3 «91».
    - "| Floor | Desks |\n|-|-|\n| 1 | «91» |\n| 2 | «58» |"
  vets:
    - Dr Costa saw 188, and Okoro 171.
    - Ana Costa, Ben Okoro and «Maria Silva».
    - Ana Costa (188), «Ben Larsen» (171) and Chloe Wu (140).
    - "- Ana Costa: 188\n- Runner-up: 171"
  sources:
    - "- Search: 530\n- Friend: 212\n- Word of mouth: 97"
    - Leads from search number 530 (63%).
  tenders:
    - Card is the largest by payments.
    - Transfer has the most per payment.
    - «Card is the largest», at $38,000.
  teams:
    - Billing takes 10.9 minutes and Sales 5.2.
    - Billing takes 10m 54s and Sales 5m 12s.
    - Billing takes «10m 45s».
  span:
    - From 4 March 2021 to 19 August 2022.
    - From 4 March 2021 to «9 August 2022».
  parcels:
    - Ground took 412, air 236 and freight 88.
    - Ground took 412, while air had «88» and freight «236».
    - Ground has 54% and Air 31%. Freight has 11%, and 4% are not known.
    - For all that, 412 went by road and 236 flew.
  visits:
    - They averaged «25», from 10 on Tuesday to 40 on Saturday.
  fees:
    - 2024 was below last year's $8,200.
    - Compared with 2023, fees were $7,100.
    - Fees ended 13% softer.
    - "2023: «$7,100». 2024: «$8,200»."
  returns:
    - «Books come back most» often.
    - Toys 14.2%, books «12.9%», tools 6.4%.
  districts:
    - North has «seven» restaurants with 310 tables.
  countries:
    - Portugal has 61, Spain 44 and the UK 12.
    - Portugal has 61, Spain «12» and the UK «44».

reasons:
  Web earned $99,410.: which the result does not give (the nearest is 90,410.25)
  Web earned $51,200.75.: which is the figure of `kiosk`, not of `web`
  Web has 90,410 orders.: which is `revenue`, not `orders`
  Mail is the largest.: but the highest is `web`

# The marks enclose what is given back. A reply without them states nothing.
stated:
  count:
    - «991»
    - There were **«991»** paid invoices over $200 in 2024. Want them by month?
    - We had «991», out of 1,200 in all.
    - We had «991» paid invoices, not counting drafts.
    - Customers settled «991» of the larger bills, up from 870 in 2023.
    - Of 1,200 invoices, «991» qualify. Want the 15 largest?
    - '«991» paid invoices: 620 by card and 371 by transfer.'
    - I count «991» paid invoices. Including drafts would give 1,003.
    - There were «991» paid invoices. The busiest month had 112.
    - There were 870 in 2023 and «991» in 2024.
    - You may have seen 991 quoted, but 1,040 qualify.
    - The query returned 991. After removing duplicates there are 950.
    - There are 991 invoices in all; 640 of them are paid.
    - There are 991 rows. The count of paid invoices is 950.
    - '**991** is the row count. Paid invoices number 950.'
    - '**991** is the row count. Those paid number 950.'
    - There are `«991»` paid invoices.
    - While the dashboard shows 991 paid invoices, I get 950.
    - Last year there were 991 paid invoices. This year has 1,040.
    - 991 paid invoices were logged, which comes to **950** without the tests.
    - There were 640. Another report has 991.
    - There were 991 paid invoices, or 1,003 if you count drafts.
    - About 990.
    - We issued 1,200 invoices, of which «991» were paid.
    - The system lists 991 paid invoices, though only 950 are valid.
    - Paid invoices fell by 991.
    - ""
    - About a thousand.
    - More than 991.
    - It is not 991.
    - Either 991 or 1,003.
    - 991 or 1,003.
    - There were 991. Counting drafts, there were 1,003.
    - There were 640 paid invoices, out of 991.
    - Is it 991?
    - I checked 991 invoices.
    - I would guess 991.
    - There were 991, but I could not check that.
    - There were 991 in 2023.
    - There were 991. No, wait, that figure is off.
    - $991
    - 991%
    - 991k
    - "-991"
    - "`SELECT 991`"
  follow_up:
    - Up from 640 to «991».
  small:
    - «Three» shops have shut for good.
    - I see 3 possible causes.
    - I ran 3 queries on shops.
    - Here are the top 3 shops.
    - 3 owners closed 14 shops.
  zero:
    - «0» invoices are late.
    - There are «no» late invoices.
    - I have no idea.
    - «None».
    - None. 14 are late.
    - None of my queries ran.
    - No invoices were checked.
  revenue:
    - Revenue was «$116,204.10».
    - We took in «$116.2k», across 991 invoices.
    - Revenue was about «$120k».
    - Revenue was about $120k. The best month made $14k.
    - Revenue was about $100k.
    - Revenue was $116.2M.
    - Revenue was €116,204.10.
    - Revenue was 116,204.10 cents.
  cents:
    - Revenue was «$1,234,567.89».
    - Revenue was $123,456,789.
  loss:
    - The profit was «-$4,200.50».
    - The profit was $4,200.50.
  share:
    - «20.3%» of invoices are late.
    - 20.3% of invoices are not late.
    - 20.3% are on time and 79.7% are late.
    - «20.3%» are late, leaving 79.7%.
    - A fifth.
    - 0.2034%
  hours:
    - A repair takes «84.25 hours».
    - Expect to wait about «3.5 days».
    - A repair takes 84.25 hours (2.5 days).
    - A repair takes 84.25 days.
  city:
    - «Porto» has the most shops.
    - No city has more than «Porto».
    - «Porto» leads with 61 shops, followed by Braga.
    - Porto is up there, but the most are in Braga.
    - Braga draws the crowds, with Porto second.
    - Braga has 70 shops and Porto has 61.
    - Porto or Braga.
    - Porto, Braga.
    - Braga, ahead of Porto.
    - Porto has the fewest shops.
    - Porto Alegre.
    - Braga edges out Porto.
    - Porto has many shops, and Braga has even more.
    - It is not Porto.
    - Porto has shops. Braga has the most.
  named:
    - You asked about Porto.
    - «Porto» is larger.
    - Porto is smaller.
  day:
    - The first shop opened on «March 4, 2021».
    - It opened on «4 March 2021», and the second followed in June 2022.
    - The lease began on March 4, 2021, but it opened on May 2, 2021.
    - In March 2021.
    - On Monday, March 4, 2021.
    - Before March 4, 2021.
    - On 03/04/2021.
  flag:
    - «Yes», it is open.
    - No, it is closed.
    - Yes and no.
    - Yes, I can check that.
  channels:
    - web

# A reply with marks rests on the first result.
rests:
  count all:
    - There were «991» paid invoices.
    - «991», out of 1,200 in all.
    - Of 1,200 invoices, «991» were paid.
    - There were «991» paid invoices. The other 209 are open.
    - There are 1,200 invoices. I also saw 991.
    - There were «991». As a check, I counted 1,200 invoices overall.
    - ""
    - I ran two queries.
    - There were 1,200.
    - There were 1,200, although my first query gave 991.
    - It is not 991.
  count variant:
    - There were «991».
    - «991» were paid. Counting those of exactly $200 would make it 1,003.
    - About a thousand.
    - 991 or 1,003.
    - It is 991 if $200 is left out, and 1,003 if it counts.
    - "- Over $200: 991\n- $200 or more: 1,003"
    - My first attempt gave 991. The answer is 1,003.
    - Strictly there were 991. In total there were 1,003.
  revenue count:
    - The total is «$116,204», from 991 invoices.
    - There were 991 invoices. They came to $116,204.
  count like_count:
    - There were 991.
  count count all:
    - There were «991».
  city other_city:
    - «Porto» has the most.
    - Porto by one count, and Braga by another.
    - Braga has the most, more than Porto.
  channels gross_channels:
    - Web leads with «$90,410», then the kiosk with $51,201.
    - Web leads, then kiosk, phone and mail.
    - Web leads with $99,451.
    - Web earned $90,410 net and $99,451 gross.
    - Web earned $51,201.

pieces: "web¦kiosk¦ ¦ ¦, ¦. ¦\n¦|¦\n|-|-|\n¦- ¦0¦1¦991¦1,200¦2024¦.5¦%¦$¦k¦e99¦-¦+¦ to ¦ and ¦ of ¦half¦twice¦one ¦hundred ¦ in ¦about ¦over ¦May ¦Feb 30¦2024-02-31¦Q1¦5 pm¦ days¦ hours ¦ is the highest¦ rose ¦ more than ¦ total ¦Yes, ¦no ¦`¦orders¦²¦İ¦ſix"
