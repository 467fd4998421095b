-- Advice on what real hosts and model APIs refuse in a tool.

advice "hosts:description" {
  harm = "compatibility",
  matters = "On the hosts that are named, the model gets only a part of the description, or the request is "
    .. "refused.",
  mend = "Give the tool a short description that says the most important thing first.",
}

advice "hosts:instructions" {
  harm = "compatibility",
  matters = "On the hosts that are named, the model never reads the end of the instructions.",
  mend = "Shorten them, and move detail into the descriptions of tools or into a resource.",
}

advice "hosts:name" {
  harm = "compatibility",
  matters = "The hosts that are named refuse the tool, or show it to the model under another name.",
  mend = "Give the tool a short name of letters, digits and underscores, and put the readable one in "
    .. "title.",
}

advice "hosts:result" {
  harm = "compatibility",
  matters = "On the hosts that are named, the model does not get the whole result directly.",
  mend = "Return less at once: add a limit or paging, or a link to a resource.",
}

advice "hosts:schema" {
  harm = "compatibility",
  matters = "The hosts that are named refuse the tool, or give the model a schema with parts missing.",
  mend = "Rewrite the schema at the pointer that is named. A plain object with typed properties, and no "
    .. "references or combinators at its root, is taken most widely.",
}

advice "hosts:schema:array-items" {
  mend = "Give the array an items schema.",
}

advice "hosts:schema:dialect" {
  mend = "Write the keyword at that pointer as JSON Schema 2020-12 has it.",
}

advice "hosts:schema:depth hosts:schema:size" {
  mend = "Flatten or trim the arguments, or split the tool into several.",
}

advice "hosts:schema:keywords-kept" {
  matters = "On the hosts that are named the model never sees this constraint, and so makes calls that "
    .. "break it.",
  mend = "Keep the keyword, and say the same in the property's description.",
}

advice "hosts:schema:no-booleans" {
  mend = "Write a schema with a type in place of true, and leave out a property that is false.",
}

advice "hosts:schema:plain-root" {
  mend = "List all the properties in one object, and check how they combine in the tool. Or make a tool "
    .. "of each alternative.",
}

advice "hosts:schema:property-names" {
  mend = "Rename the property with a few letters, digits and underscores.",
}

advice "hosts:schema:references" {
  mend = "Write the schema that is referred to in place of the $ref.",
}

advice "hosts:schema:required-declared" {
  mend = "Declare the name under properties, or take it out of required.",
}

advice "hosts:schema:root-properties" {
  mend = "Add properties to the root, as an empty object if the tool takes nothing.",
}

advice "hosts:strict" {
  harm = "compatibility",
  matters = "An application that turns on the strict mode of the APIs that are named has its request "
    .. "refused.",
  mend = "Take the keyword out, and check it in the tool.",
}

advice "hosts:strict:all-required" {
  mend = "List every property in required, and let the optional ones be null.",
}

advice "hosts:strict:closed-objects" {
  mend = "Add additionalProperties: false to each object.",
}

advice "hosts:strict:totals" {
  mend = "Make more parameters required and of one type, or offer fewer tools.",
}

advice "hosts:tools" {
  harm = "compatibility",
  matters = "The hosts that are named leave tools out or refuse the request, sooner if the user has other "
    .. "servers.",
  mend = "Join tools that are alike, or let the user turn groups of them on.",
}
