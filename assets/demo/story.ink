// Every conversation, paper and inscription of Low Water.

EXTERNAL give(item)
EXTERNAL count(item)

VAR confessed = false   // Wren has told Maud the truth.
VAR forgiven = false    // She has read the last page.
VAR will_ring = false
VAR let_go = false

== maud
{
- count("tongue"): -> reckoning
- asking: -> again
}
There she is. The lowest tide in nineteen years, and you have an hour of it. # speaker: Maud # portrait: art/maud.png
-> asking

= asking
* (night) [What happened that night?]
    The sea came over the wall and the flood bell never rang. A hundred and twelve, in their beds. # speaker: Maud
    I found you on a roof, Wren. Nine years old, and rust all down your nightdress. # speaker: Maud
    -> asking
* (blame) [They say my father was drunk.]
    They do. He was the sexton, and the bell was his to ring. What do you say? # speaker: Maud
    * * [It wasn't his fault.]
        ~ confessed = true
        No. I never thought you'd paid me to row out here for his sins. # speaker: Maud
    * * [I don't remember.]
        Course not. You were very small. # speaker: Maud
    - - -> asking
* (lamps) [Who lit the lamps?]
    Nobody woke them, so they don't know. They keep house. Be civil, and don't stare. # speaker: Maud
    -> asking
+ [I'm ready.]
    ~ give("gate_key")
    ~ give("torch")
    The key to the sea gate, and my good torch. Go home first: the red door, on the square. # speaker: Maud
    -> END

= again
{&Tide won't wait, girl.|The red door, then the chapel.|I'll be here. For a while.} # speaker: Maud # portrait: art/maud.png
-> END

= reckoning
So that's where the rust came from. # speaker: Maud # portrait: art/maud.png
{confessed: You as good as told me. But telling me is not telling them.|And you didn't remember.} # speaker: Maud
There's a bell up there with no tongue, and deep water here. I'll row you home either way. # speaker: Maud
+ [Drop it in the sea.]
    It won't come up again. Nor will he. # speaker: Maud
    + + [Let go.]
        ~ let_go = true
    + + [Hold on to it.]
        Then climb. # speaker: Maud
    - - -> END
+ [I'm going up the tower.]
    Then run. # speaker: Maud
    -> END

== well
Far down, someone is moving stones. He lifts one, looks beneath it, and puts it back.
-> END

== logbook
"3rd. Wren woke screaming at the midnight bell again. She says it is shouting at her. Told her it only shouts to keep us safe." # speaker: Father's log
"5th. Glass falling. Found her in the tower, playing with my spanner. Chapel key to be left with her mother from now on, where she won't go." # speaker: Father's log
"6th. Wind north-east, spring tide. Wren sleeping sweetly for once." # speaker: Father's log
-> END

== drawing
You pressed so hard that the red crayon broke.
-> END

== grave
ELLEN MARSH, WIFE OF THE SEXTON. SHE HEARS NO STORM.
{
- dug: -> END
- not logbook: Someone has kept the weed off it. -> END
}
+ (dug) [Feel under the stone.]
    ~ give("chapel_key")
    The chapel key. You did come here. You always knew where it was.
+ [Leave her be.]
- -> END

== notice
"The crypt opens when both tithes are paid: one chest on each seal."
Underneath, in Father's hand: "They slide if you lean on them. If one sticks, pull the red rope."
-> END

== last_page
"Pulled and pulled and no sound. The tongue is gone. She hides her treasures down here. Water on the stair." # speaker: A loose page
"If anyone reads this, say I was drunk. She is nine. Say I was drunk." # speaker: A loose page
~ forgiven = true
-> END

== tongue
It is where you left it, behind the saint's bones. You only wanted one night's sleep.
It could go back in the bell. Or it could go over the side of Maud's jetty, and nobody need ever know.
-> END

== bell
{count("tongue"): -> choice}
The hook inside is empty. You know where you put it: down among the bones.
-> END

= choice
If it rings, they will wake. They will all know why it was late.
+ [Hang the tongue, and ring.]
    ~ will_ring = true
+ [Not yet.]
- -> END

== father
There it is. I looked everywhere. # speaker: Father # portrait: art/father.png
* [It was me. I took it.]
    I know, little bird. I knew when I pulled the rope. # speaker: Father
* {forgiven} [You weren't drunk. I'll tell them.]
    Tell them what you like. You grew up. That was all I wanted it for. # speaker: Father
- Go down, now. The tide has turned, and I have people to see up the hill. # speaker: Father
-> END
