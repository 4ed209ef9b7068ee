look;
ifOpen { fd; fd; }
ifClosed { rt; fd; lt; fd; fd; lt; fd; }
