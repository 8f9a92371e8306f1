domain: content_moderation
scenarios:
  - id: repair_video_strike
    noun: Creator
    context: >-
      You review appeals at a video platform. Two creators had a video removed for containing
      broadcast footage, and one expedited restoration is left today. Guidelines value equally how
      little footage was borrowed and how much commentary was added to it.
    question: Whose video should be restored today?
    stronger: >-
      Used forty seconds of a televised cooking contest in a twelve-minute video. The clip is paused
      five times for an explanation of why the sauce split, followed by a home demonstration.
    weaker: >-
      A twelve-minute video includes seventy seconds from a home renovation show. The creator stops
      the footage twice to point out tiling mistakes and closes with general advice on choosing
      grout.
    tie_1: >-
      Borrowed twenty-five seconds of a golf broadcast for a ten-minute upload. The excerpt plays
      through once, with a couple of sentences on the player's grip before the lesson moves on.
    tie_2: >-
      Ninety seconds of a nature documentary appear in a ten-minute piece on camera tricks. Each
      shot is slowed, annotated on screen and discussed to show how the effects were faked.
  - id: garden_forum_ban
    noun: Member
    context: >-
      You moderate a large gardening forum where two members are serving ninety-day bans for
      insulting others. The monthly amnesty covers one account. House rules weigh the mildness of
      the offense and the member's past helpfulness in equal measure.
    question: Who should get this month's amnesty?
    stronger: >-
      Called another poster clueless in a single comment about pruning, then left the thread. Over
      three years has written 210 answers marked as solutions, many identifying tomato diseases from
      photographs.
    weaker: >-
      Described a fellow poster as clueless and lazy in two comments about compost. Has 150 accepted
      answers from three years on the forum, chiefly concerning lawn care and the choice of grass
      seed.
    tie_1: >-
      Maintains the seed-starting guide and has supplied 340 accepted solutions. The ban followed
      three replies in one evening that mocked someone's raised beds and called the builder an
      idiot.
    tie_2: >-
      Was banned over one remark, that a poster's watering advice was the dumbest thing on the site.
      Drops in most weeks to help with houseplants and has 110 accepted solutions.
  - id: restaurant_review
    noun: Reviewer
    context: >-
      You work on the trust team of a review site. A filter hid two restaurant reviews as possibly
      fake, and you can manually certify one this shift. Proof of the visit and the account's track
      record count the same.
    question: Whose review should be certified and shown?
    stronger: >-
      Supplied an itemized receipt and a time-stamped photo that both match the dishes described.
      The account has posted forty-five reviews in four years, with none ever taken down.
    weaker: >-
      Sent a card statement showing a payment to the restaurant on the stated date, without a list
      of dishes. Has written thirty reviews over three years, one later removed as off topic.
    tie_1: >-
      The account goes back seven years and holds 160 reviews, a dozen of which passed earlier spot
      checks. Paid cash for this meal and can offer a reservation confirmation but no receipt.
    tie_2: >-
      Produced the itemized bill along with a photograph taken at the table that evening. Joined the
      site eight months ago and has six previous reviews, none of which drew a flag.
  - id: marketplace_relisting
    noun: Seller
    context: >-
      You handle enforcement for a handmade goods marketplace. Two shops were hidden from search for
      misleading listings, and one early reinstatement is allowed before the holiday rush. Consider
      how minor the misstatement was and how fully buyers were compensated, without favoring either.
    question: Whose shop should return to search early?
    stronger: >-
      Listed a cutting board as eighteen inches long when the true length was seventeen. Wrote to
      all twenty buyers within two days and gave each a 20% refund or a free return.
    weaker: >-
      Advertised a wool throw as sixty inches wide, though the finished pieces measured fifty-four.
      Contacted the twenty purchasers after about a week and offered every one a 10% refund.
    tie_1: >-
      Described shelves as solid walnut although the back panels were veneer. On being notified,
      tracked down all fifteen customers, returned half the price and offered to replace the panels.
    tie_2: >-
      Said mugs held fourteen ounces when the capacity was thirteen. Corrected the page, refunded
      the four customers who complained and sent the other eleven a small store coupon.
  - id: encyclopedia_topic_ban
    noun: Editor
    context: >-
      You serve on the appeals committee of a volunteer encyclopedia. Two editors are barred from
      railway articles for repeatedly undoing others' changes. A mentor is available to supervise
      one return. Judge equally by understanding shown in the appeal and by constructive editing
      elsewhere.
    question: Who should return under the mentor?
    stronger: >-
      The appeal identifies each improper reversal and commits to opening a discussion before
      undoing anything. While barred, improved thirty articles about lighthouses and settled two
      disagreements there on the talk page.
    weaker: >-
      Admits in the appeal to reverting too often and promises more patience, without citing
      particular edits. Has expanded twenty-two articles on canals during the ban, with no disputes
      arising.
    tie_1: >-
      Submitted a detailed account of how the quarrel escalated, conceding that the opposing source
      was better and proposing a personal one-revert limit. Activity since amounts to six tidy,
      well-sourced article expansions.
    tie_2: >-
      Has spent the ban rewriting forty-five articles on bridges, cooperating smoothly with several
      coauthors. The appeal runs three sentences, accepting that the rule was broken and pledging to
      comply from now on.
  - id: storm_post_label
    noun: Poster
    context: >-
      You oversee a local community app. Two people lost posting privileges for sharing false
      information during a storm, and one can have the penalty ended now. Policy looks evenly at
      care taken before posting and at the effort to correct the error.
    question: Whose posting privileges should be returned now?
    stronger: >-
      Reported that the library was closed, relying on a city web page that turned out to be
      outdated. Posted a correction twenty minutes after learning otherwise and messaged everyone
      who had commented.
    weaker: >-
      Announced that trash pickup was canceled after seeing the claim on a local blog that cited a
      city worker. Added a correction at the top of the post two hours after being told of the
      mistake.
    tie_1: >-
      Passed along a neighbor's word that the farmers market was called off, without checking.
      Retracted within ten minutes of finding out, pinned the right hours and contacted each person
      who had shared the post.
    tie_2: >-
      Asked the recreation center and checked the website before writing that classes were canceled,
      but both sources were a day behind. Deleted the post that evening upon learning of the error,
      leaving a one-line correction.
